"""Reading an index. A ``doc`` is a paper's position in it."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic_core import from_json

from lda.text.tokens import fold, split_words
from search.index.authors import Authors
from search.index.formulas import Formulas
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


def bm25_idf(paper_counts: Array | int, n_papers: int) -> Array:
    """Lucene's variant, which is never negative (Kamphuis et al. 2020)."""
    return np.log1p((n_papers - paper_counts + 0.5) / (paper_counts + 0.5)).astype(np.float32)


class Index:
    """Everything that searching needs to know about one revision of a collection."""

    def __init__(self, path: Path) -> None:
        folder = Folder(path)
        self.path = path
        self.vocabulary = Vocabulary(folder)
        self.authors = Authors(folder)
        self.formulas = Formulas(folder)

        self.ids = folder.keys("ids")
        self.dates = folder.array("dates")  # yyyymmdd, with zeros for what is unknown
        self.years = folder.array("years")
        self.categories = folder.keys("categories")
        self.category_papers = folder.lists("category_papers")
        self._papers = folder.strings("papers")
        self._title_hashes = folder.array("title_hashes")
        self._title_order = folder.array("title_order")

        self.tokens = folder.lists("tokens")  # One list of terms for each field of each paper.
        # For each term, where it is in tokens.values, ordered by the term that follows it.
        self._positions = folder.lists("positions")
        self._followers = self.tokens.values.data[1:]
        self.saturation = folder.array("saturation")  # BM25's k1, adjusted to each paper's length.
        self.posting_docs = folder.lists("posting_docs")
        self.posting_impacts = folder.array("posting_impacts")
        self.posting_fields = folder.array("posting_fields")  # Bit 1 << field.

        self.vector_terms = folder.lists("vector_terms")
        self.vector_counts = folder.array("vector_counts")
        self.vector_weights = folder.array("vector_weights")

    def __len__(self) -> int:
        return len(self.ids)

    def paper(self, doc: int) -> Paper:
        id_, title, authors, abstract, categories, *rest = from_json(self._papers[doc])
        return Paper(id_, title, tuple(authors), abstract, tuple(categories), *rest)

    def find_id(self, paper_id: str) -> int | None:
        """The paper with this id or, failing that, with this id in another letter case."""
        return self.ids.find_any_case(paper_id)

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

        places = self._places(terms)
        if not len(places):
            return _NO_DOCS, _NO_DOCS
        docs = self._paper_ends.searchsorted(places, "right")
        if field is not None:
            offsets, lists = self.tokens.offsets, len(Field) * docs + field.value
            docs = docs[(offsets.take(lists) <= places) & (places < offsets.take(lists + 1))]

        # They are sorted already, and np.unique would take longer than all of the above.
        is_edge = np.empty(len(docs) + 1, bool)
        is_edge[0] = is_edge[-1] = True
        np.not_equal(docs[1:], docs[:-1], is_edge[1:-1])
        (edges,) = is_edge.nonzero()
        return docs[edges[:-1]], edges[1:] - edges[:-1]

    def _places(self, terms: Sequence[int]) -> Array:
        """One place in the token stream for each occurrence of a phrase, in order."""
        if len(terms) == 1:
            return np.sort(self._positions[terms[0]])

        first = 0 if len(terms) == 2 else self._rarest_pair(terms)
        places = self._positions[terms[first]]
        view, follower = places.data, self._followers.__getitem__
        start = bisect_left(view, terms[first + 1], key=follower)
        places = places[start : bisect_right(view, terms[first + 1], start, key=follower)]

        for other in (*range(first), *range(first + 2, len(terms))):
            # The stream ends with a boundary, so wrapping round at either end matches nothing.
            beside = np.add(places, other - first, dtype=np.intp)
            places = places[self.tokens.values.take(beside, mode="wrap") == terms[other]]
        return places

    def _rarest_pair(self, terms: Sequence[int]) -> int:
        counts = self.vocabulary.counts.take(terms).astype(float)
        return int((counts[:-1] * counts[1:]).argmin())

    @cached_property
    def _paper_ends(self) -> Array:
        return self.tokens.offsets[len(Field) :: len(Field)].astype(self._positions.values.dtype)

    def vector(self, doc: int) -> tuple[Array, Array, Array]:
        """The terms of a title and abstract without stop words, their counts and weights."""
        span = self.vector_terms.span(doc)
        return self.vector_terms.values[span], self.vector_counts[span], self.vector_weights[span]

    def tokens_of(self, doc: int, field: Field) -> Array:
        """A field's terms in reading order: one for each of its ``split_words``."""
        return self.tokens[len(Field) * int(doc) + field][:-1]
