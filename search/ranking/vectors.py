"""Papers as vectors of word weights and of topic shares, and how alike they are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from search.index.reader import Index
from search.ranking.scores import best, gather, unit
from search.store import Array


@dataclass(frozen=True)
class Vectors:
    """Sparse rows of word weights: entry i is the weight of `terms[i]` in row `rows[i]`."""

    size: int
    rows: Array
    terms: Array
    weights: Array

    @classmethod
    def of(cls, index: Index, docs: Array) -> Self:
        """A row of length one for each paper, so that a long abstract weighs no more."""
        places, rows = gather(index.vector_terms, docs)
        terms = index.vector_terms.values[places].astype(np.intp)
        frequencies = 1 + np.log(index.vector_counts[places].astype(np.float32))
        weights = frequencies * index.vocabulary.idf[terms]
        lengths = np.sqrt(np.bincount(rows, weights * weights, len(docs)))
        return cls(len(docs), rows, terms, weights / lengths.astype(np.float32)[rows])

    def centroid(self, row_weights: Array) -> "Centroid":
        if self.size == 1:
            return Centroid(self.terms, self.weights)
        return Centroid.summing(self.terms, self.weights * row_weights[self.rows])

    def products(self, centroid: "Centroid") -> Array:
        """What each entry adds to its row's cosine with a centroid."""
        table = np.zeros(
            1 + max(self.terms.max(initial=0), centroid.terms.max(initial=0)), np.float32
        )
        table[centroid.terms] = centroid.weights
        return self.weights * table[self.terms]

    def similarity(self, centroid: "Centroid") -> Array:
        return np.bincount(self.rows, self.products(centroid), self.size).astype(float)

    def similarities(self) -> Array:
        """The cosine of every pair of different rows, and zero on the diagonal."""
        # Most terms occur in one row only, and add to no cosine. They go to column 0.
        ordered = np.sort(self.terms.astype(np.int32))
        repeats = ordered[1:][ordered[1:] == ordered[:-1]]
        shared = repeats[np.diff(repeats, prepend=-1) > 0]
        columns = np.zeros(self.terms.max(initial=0) + 1, np.int32)
        columns[shared] = np.arange(1, len(shared) + 1)

        matrix = np.zeros((self.size, len(shared) + 1), np.float32)
        matrix[self.rows, columns[self.terms]] = self.weights
        matrix[:, 0] = 0
        cosines = matrix @ matrix.T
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
        weights = (self.weights[heaviest] / vocabulary.idf[terms]).astype(np.float32)

        scores = np.zeros(len(index), np.float32)
        for term, weight in zip(terms.tolist(), weights, strict=True):
            docs, impacts = index.postings(term)
            np.add.at(scores, docs, impacts * weight)
        return scores


def neighbour_weights(cosines: Array, n_neighbours: int) -> Array:
    """Rows that average over each paper's closest neighbours, weighted by closeness."""
    if len(cosines) <= n_neighbours:
        return np.zeros_like(cosines)
    floors = np.partition(cosines, -n_neighbours, axis=1)[:, -n_neighbours, None]
    nearest = cosines * (cosines >= floors)
    return nearest / (nearest.sum(axis=1, keepdims=True) + 1e-9)
