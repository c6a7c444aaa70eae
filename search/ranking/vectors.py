"""Papers as vectors of word weights and of topic shares, and how alike they are."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from search.index.reader import Index
from search.ranking.scores import best, gather, unit, weighted_bm25
from search.store import Array


@dataclass(frozen=True)
class Vectors:
    """Sparse rows of word weights: entry i is the weight of `terms[i]` in row `rows[i]`."""

    size: int
    n_terms: int
    rows: Array
    terms: Array
    weights: Array

    @classmethod
    def of(cls, index: Index, docs: Array) -> Self:
        """A row of length one for each paper."""
        places, rows = gather(index.vector_terms, docs)
        terms = index.vector_terms.values.take(places).astype(np.intp)
        weights = index.vector_weights.take(places)
        return cls(len(docs), len(index.vocabulary), rows, terms, weights)

    def each(self) -> list["Centroid"]:
        """The direction of each row by itself."""
        bounds = pairwise(self.rows.searchsorted(np.arange(self.size + 1)).tolist())
        return [
            Centroid(self.terms[start:stop], self.weights[start:stop]) for start, stop in bounds
        ]

    def centroid(self, row_weights: Array) -> "Centroid":
        return Centroid.summing(self.terms, self.weights * row_weights[self.rows])

    def products(self, centroid: "Centroid") -> Array:
        """What each entry adds to its row's cosine with a centroid."""
        table = np.empty(self.n_terms, np.float32)
        table[self.terms] = 0
        table[centroid.terms] = centroid.weights
        return self.weights * table.take(self.terms)

    def similarity(self, centroid: "Centroid") -> Array:
        return np.bincount(self.rows, self.products(centroid), self.size).astype(float)

    def similarities(self) -> Array:
        """The cosine of every pair of different rows, and zero on the diagonal."""
        # One entry of each term stands for all, which numbers the terms without sorting them.
        entry_of = np.empty(self.n_terms, np.intp)
        entry_of[self.terms] = np.arange(len(self.terms))
        entries = entry_of.take(self.terms)
        # Most terms occur in one row only, and add to no cosine. They go to line 0.
        is_shared = np.bincount(entries) > 1
        lines = (is_shared.cumsum() * is_shared).take(entries)

        matrix = np.zeros((np.count_nonzero(is_shared) + 1, self.size), np.float32)
        matrix.ravel()[lines * self.size + self.rows] = self.weights
        cosines = matrix[1:].T @ matrix[1:]
        np.fill_diagonal(cosines, 0)
        return cosines


@dataclass(frozen=True)
class Centroid:
    """The direction of several papers' word weights (Rocchio 1971)."""

    terms: Array
    weights: Array

    @classmethod
    def summing(cls, terms: Array, weights: Array) -> Self:
        distinct, columns = np.unique(terms, return_inverse=True)
        return cls(distinct, unit(np.bincount(columns, weights, len(distinct))))

    @classmethod
    def merged(cls, centroids: list[Self]) -> Self:
        terms = np.concatenate([centroid.terms for centroid in centroids])
        return cls.summing(terms, np.concatenate([centroid.weights for centroid in centroids]))

    def expansion(self, index: Index, n_terms: int) -> Array:
        """BM25 of every paper for a query made of the heaviest terms."""
        vocabulary = index.vocabulary
        heaviest = best(self.weights * (vocabulary.paper_counts[self.terms] > 1), n_terms)
        terms = self.terms[heaviest]
        # The centroid and the postings both carry the idf, and it is wanted once.
        weights = self.weights[heaviest] / vocabulary.idf[terms]
        return weighted_bm25(index, dict(zip(terms.tolist(), weights.tolist(), strict=True)))


def neighbour_weights(cosines: Array, n_neighbours: int) -> Array:
    """Rows that average over each paper's closest neighbours, weighted by closeness."""
    if len(cosines) <= n_neighbours:
        return np.zeros_like(cosines)
    floors = np.partition(cosines, -n_neighbours, axis=1)[:, -n_neighbours, None]
    nearest = cosines * (cosines >= floors)
    return nearest / (nearest.sum(axis=1, keepdims=True) + 1e-9)
