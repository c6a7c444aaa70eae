"""Queries that name what they want: an id, a title, an author, or words that few papers hold."""

import re
from typing import Literal

import numpy as np

from lda.text.names import parse_name
from search.index.reader import Field, Index
from search.ranking.matching import Match
from search.ranking.scores import NO_DOCS, look_up
from search.store import Array

FEW_PAPERS = 5
_SHORT_QUERY = 4
_LONGEST_NAME = 6

_ID_PREFIX = re.compile(r"^(?:arxiv:\s*|doi:\s*|https?://[^/]+/(?:abs/|pdf/)?)", re.IGNORECASE)
_NO_NAME = re.compile(r"[\d:*()]|\b(?:AND|OR|NOT)\b")
_VERSION = re.compile(r"(?:v\d+)?(?:\.pdf)?$")

Known = Literal["id", "title", "name", "rare"]


def by_id(index: Index, query: str) -> int | None:
    """The paper with this id, also when it is given as arXiv cites it or as a link."""
    bare = _ID_PREFIX.sub("", query)
    for spelling in (query, bare, _VERSION.sub("", bare)):
        if spelling and (doc := index.find_id(spelling)) is not None:
            return doc
    return None


def named_authors(index: Index, query: str) -> list[int]:
    """The authors whom a query may mean, unless it reads better as a subject: "random forest"."""
    if len(query.split()) > _LONGEST_NAME or _NO_NAME.search(query):
        return []
    if not (authors := index.authors.find(query)):
        return []

    name = parse_name(query)
    if name.given and index.authors.keys[authors[0]] == name.key:
        return authors
    if not all(_is_given_name(index, word) for word in name.given):
        return []
    as_subject, _ = index.phrase(index.vocabulary.analyze(query), Field.ABSTRACT)
    as_author = sum(len(index.authors.papers[author]) for author in authors)
    return authors if as_author > len(as_subject) else []


def _is_given_name(index: Index, word: str) -> bool:
    """Without this, "learning wang" would mean L. Wang."""
    if len(word) == 1 or (term := index.vocabulary.term(word)) < 0:
        return True
    return 10 * len(index.postings(term, Field.AUTHORS)[0]) >= index.vocabulary.paper_counts[term]


def known_items(match: Match, authors: list[int]) -> list[tuple[Known, Array]]:
    """The papers that go before all others, in tiers."""
    index, query = match.index, match.query
    doc = by_id(index, query)
    tiers: list[tuple[Known, Array]] = [
        ("id", NO_DOCS if doc is None else np.array([doc])),
        ("title", index.find_title(query)),
    ]
    if authors:
        papers = [index.authors.papers[author] for author in authors]
        tiers += [("name", papers[0]), ("name", np.unique(np.concatenate(papers)))]
    tiers.append(("rare", _holding_every_word(match)))
    return [(kind, docs) for kind, docs in tiers if len(docs)]


def _holding_every_word(match: Match) -> Array:
    if not 0 < len(match.counts) <= _SHORT_QUERY:
        return NO_DOCS
    (docs, _), *others = sorted(map(match.index.postings, match.counts), key=lambda p: len(p[0]))
    if len(docs) > FEW_PAPERS:
        return NO_DOCS
    for holders, impacts in others:
        docs = docs[look_up(holders, impacts, docs) > 0]
    return docs if match.allowed is None else docs[match.allowed[docs]]
