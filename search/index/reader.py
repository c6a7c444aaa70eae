"""Reading an index. A ``doc`` is a paper's position in it."""

import hashlib
import json
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

import numpy as np

from lda.text.tokens import fold, split_words
from search.index.authors import Authors
from search.index.vocabulary import Vocabulary
from search.papers import Paper
from search.store import Array, Folder

# Ends every field in the token stream, so that no phrase runs from one into the next.
BOUNDARY = -1

_NO_DOCS = np.empty(0, np.int32)


class Field(IntEnum):
    TITLE = 0
    ABSTRACT = 1
    AUTHORS = 2


def title_hash(words: Sequence[str]) -> int:
    """The same for titles that differ only in case, accents, punctuation or markup."""
    digest = hashlib.blake2b(fold("".join(words)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


class Index:
    """Everything that searching needs to know about one revision of a collection."""

    def __init__(self, path: Path) -> None:
        folder = Folder(path)
        self.path = path
        self.vocabulary = Vocabulary(folder)
        self.authors = Authors(folder)

        self.ids = folder.strings("ids")
        self.dates = folder.array("dates")  # yyyymmdd, with zeros for what is unknown
        self.years = folder.array("years")
        self.categories = folder.strings("categories")
        self.category_papers = folder.lists("category_papers")
        self._papers = folder.strings("papers")
        self._lower_ids = folder.strings("lower_ids")  # Sorted; `_id_order` gives their papers.
        self._id_order = folder.array("id_order")
        self._title_hashes = folder.array("title_hashes")
        self._title_order = folder.array("title_order")

        self.tokens = folder.lists("tokens")  # One list of terms for each field of each paper.
        self.positions = folder.lists("positions")  # For each term, where it is in tokens.values.
        self.posting_docs = folder.lists("posting_docs")
        self.posting_impacts = folder.array("posting_impacts")
        self.posting_fields = folder.array("posting_fields")  # Bit 1 << field.

        self.vector_terms = folder.lists("vector_terms")
        self.vector_counts = folder.array("vector_counts")
        self.vector_weights = folder.array("vector_weights")

        self.find_id = lru_cache(maxsize=1 << 14)(self._find_id)

    def __len__(self) -> int:
        return len(self.ids)

    def paper(self, doc: int) -> Paper:
        id_, title, authors, abstract, categories, *rest = json.loads(self._papers[doc])
        return Paper(id_, title, tuple(authors), abstract, tuple(categories), *rest)

    def _find_id(self, paper_id: str) -> int | None:
        """The paper with this id or, failing that, with this id in another letter case."""
        order, wanted = self._id_order.data, paper_id.lower()
        alike = []
        for doc in order[self._lower_ids.place_of(wanted) :]:
            if (found := self.ids[doc]) == paper_id:
                return doc
            if found.lower() != wanted:
                break
            alike.append(doc)
        return alike[0] if alike else None

    def find_title(self, text: str) -> Array:
        """The papers with exactly this title."""
        words = split_words(text)
        if not words:
            return _NO_DOCS
        wanted, hashes = title_hash(words), self._title_hashes
        return self._title_order[hashes.searchsorted(wanted) : hashes.searchsorted(wanted, "right")]

    def in_category(self, name: str) -> Array:
        category = self.categories.find(name)
        return _NO_DOCS if category is None else self.category_papers[category]

    def postings(self, term: int, field: Field | None = None) -> tuple[Array, Array]:
        """The papers that hold a term, in order, and its BM25 score in each whole paper."""
        if term < 0:
            return _NO_DOCS, self.posting_impacts[:0]
        span = self.posting_docs.span(term)
        docs, impacts = self.posting_docs.values[span], self.posting_impacts[span]
        if field is None:
            return docs, impacts
        (inside,) = (self.posting_fields[span] & (1 << field.value) > 0).nonzero()
        return docs.take(inside), impacts.take(inside)

    def phrase(self, terms: Sequence[int], field: Field | None = None) -> tuple[Array, Array]:
        """The papers in which the terms follow one another, in order, and how often they do."""
        if len(terms) == 0 or min(terms) < 0:
            return _NO_DOCS, _NO_DOCS

        rarest, *others = sorted(range(len(terms)), key=lambda i: self.vocabulary.counts[terms[i]])
        places = self.positions[terms[rarest]]
        for other in others:
            # The stream ends with a boundary, so wrapping round at either end matches nothing.
            beside = np.add(places, other - rarest, dtype=np.intp)
            places = places[self.tokens.values.take(beside, mode="wrap") == terms[other]]

        lists = self.tokens.offsets[1:].searchsorted(places, "right")
        docs = (lists if field is None else lists[lists % len(Field) == field]) // len(Field)
        # They are sorted already, and np.unique would take longer than all of the above.
        is_edge = np.ones(len(docs) + 1, bool)
        is_edge[1:-1] = docs[1:] != docs[:-1]
        (edges,) = is_edge.nonzero()
        return docs[edges[:-1]], edges[1:] - edges[:-1]

    def vector(self, doc: int) -> tuple[Array, Array, Array]:
        """The terms of a title and abstract without stop words, their counts and BM25 scores."""
        span = self.vector_terms.span(doc)
        return self.vector_terms.values[span], self.vector_counts[span], self.vector_weights[span]

    def tokens_of(self, doc: int, field: Field) -> Array:
        """A field's terms in reading order: one for each of its ``split_words``."""
        return self.tokens[len(Field) * int(doc) + field][:-1]
