"""Papers as vectors of word weights and of topic shares, and how alike they are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from search.index.reader import Index
from search.ranking.scores import best, gather, look_up, unit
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
        terms = index.vector_terms.values[places]
        weights = (1 + np.log(index.vector_counts[places])) * index.vocabulary.idf[terms]
        lengths = np.sqrt(np.bincount(rows, weights * weights, len(docs)))
        return cls(len(docs), rows, terms, (weights / lengths[rows]).astype(np.float32))

    def centroid(self, row_weights: Array) -> "Centroid":
        return Centroid.summing(self.terms, self.weights * row_weights[self.rows])

    def similarity(self, centroid: "Centroid") -> Array:
        products = self.weights * look_up(centroid.terms, centroid.weights, self.terms)
        return np.bincount(self.rows, products, self.size).astype(float)

    def similarities(self) -> Array:
        """The cosine of every pair of different rows, and zero on the diagonal."""
        counts = np.bincount(self.terms)
        shared = np.flatnonzero(counts > 1)
        counts[:] = 0
        counts[shared] = np.arange(1, len(shared) + 1)

        # Column 0 takes the terms of one row only, which most are, and is left out.
        matrix = np.zeros((self.size, len(shared) + 1), np.float32)
        matrix[self.rows, counts[self.terms]] = self.weights
        matrix[:, 0] = 0
        cosines = matrix @ matrix.T
        np.fill_diagonal(cosines, 0)
        return cosines


@dataclass(frozen=True)
class Centroid:
    """The direction of several papers' word weights (Rocchio 1971). The terms are sorted."""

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
