"""Learning a Dirichlet prior from counts, and the likelihood of counts under one.

Both need only how many rows have more than n in each column (Wallach 2008, "Structured topic
models for language"), which is far smaller than the counts themselves.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lda.kernels.counting import tally_documents, tally_table

# A learned prior stays in this range: at zero, a topic could never be used again.
LEARNED_RANGE = (1e-5, 1e3)
FIXED_POINT_STEPS = 10


@dataclass(frozen=True)
class Tally:
    """`rows[i]` rows hold more than `level[i]` in `column[i]`."""

    column: np.ndarray
    level: np.ndarray
    rows: np.ndarray

    @classmethod
    def of_documents(cls, starts: np.ndarray, labels: np.ndarray, totals: np.ndarray) -> Self:
        """Of each document's count of each label. `totals` are the labels' counts overall."""
        offsets, out = _layout(np.minimum(totals, int(np.diff(starts).max())))
        tally_documents(starts, labels, offsets, offsets.copy(), out)
        return cls._compact(offsets, out)

    @classmethod
    def of_table(cls, table: np.ndarray) -> Self:
        offsets, out = _layout(table.max(axis=0))
        tally_table(table, offsets, out)
        return cls._compact(offsets, out)

    @classmethod
    def of_values(cls, values: np.ndarray) -> Self:
        """Of a single column."""
        return cls.of_table(values.astype(np.int32, copy=False).reshape(-1, 1))

    @classmethod
    def _compact(cls, offsets: np.ndarray, out: np.ndarray) -> Self:
        starts, used = offsets.astype(np.int64), np.flatnonzero(out)
        column = np.searchsorted(starts, used, side="right") - 1
        return cls(column, used - starts[column], out[used])

    def log_rising(self, prior: np.ndarray) -> float:
        """The sum of log Γ(count + prior) - log Γ(prior)."""
        return float(np.sum(self.rows * np.log(prior[self.column] + self.level)))

    def slope(self, prior: np.ndarray) -> np.ndarray:
        """For each column, the sum of ψ(count + prior) - ψ(prior)."""
        return np.bincount(self.column, self.rows / (prior[self.column] + self.level), len(prior))


def _layout(depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ends = np.cumsum(depths, dtype=np.int64)
    return (ends - depths).astype(np.uint64), np.zeros(ends[-1], np.int32)


@dataclass(frozen=True)
class Evidence:
    """Counts drawn from one or more Dirichlet-multinomials. A prior has a row for each."""

    cells: Tally
    sizes: Tally
    repeats: int = 1  # How many outcomes share each entry of the prior.

    def log_likelihood(self, prior: np.ndarray) -> float:
        return self.cells.log_rising(prior.ravel()) - self.sizes.log_rising(self._sums(prior))

    def improve(self, prior: np.ndarray) -> np.ndarray:
        """Minka's fixed point (2000, "Estimating a Dirichlet distribution", equation 55)."""
        for _ in range(FIXED_POINT_STEPS):
            above = np.atleast_2d(self.cells.slope(prior.ravel()).reshape(prior.shape))
            below = self.repeats * self.sizes.slope(self._sums(prior))[:, None]
            ratio = np.divide(above, below, out=np.ones(above.shape), where=below > 0)
            prior = np.clip(prior * ratio.reshape(prior.shape), *LEARNED_RANGE)
        return prior

    def _sums(self, prior: np.ndarray) -> np.ndarray:
        return self.repeats * np.atleast_2d(prior).sum(axis=1)


def match_moments(counts: np.ndarray) -> np.ndarray:
    """The Dirichlet whose means and variances match those of the rows' shares.

    Its precision is the geometric mean of each column's estimate (Ronning 1989).
    """
    sizes = counts.sum(axis=1, keepdims=True)
    # One even row keeps every mean above zero.
    shares = np.vstack([counts / np.maximum(sizes, 1), np.ones(counts.shape[1]) / counts.shape[1]])
    shares = shares[np.append(sizes > 0, True)]
    mean, variance = shares.mean(axis=0), shares.var(axis=0)
    precision = mean * (1 - mean) / np.maximum(variance, 1e-12) - 1
    return np.clip(mean * np.exp(np.log(np.maximum(precision, 1e-2)).mean()), *LEARNED_RANGE)
