"""Exact null distributions of rank statistics, by counting over whole-number scores.

The recursions are Streitberg and Röhmel's shift algorithm (1986). They only add positive numbers,
so the smallest tail is as accurate as the centre.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numba
import numpy as np

from analysis.stats.ranks import Floats, Integers

EXACT_LIMIT = 250
"""Rank tests are exact up to this many participants, and use the normal approximation beyond."""

Stratum = tuple[tuple[int, ...], int]
"""A stratum's sorted scores, and how many of them belong to the first group."""


def sign_flip_null(scores: Sequence[int]) -> Floats:
    """P(sum = s) for s = 0, 1, ..., when each score is included with probability one half."""
    chances = np.zeros(sum(scores) + 1)
    chances[0] = 1.0
    reach = 1
    for score in sorted(scores):
        chances[score : score + reach] += chances[:reach]
        reach += score
    return chances / chances.sum()


@lru_cache(maxsize=32)
def regrouping_null(strata: tuple[Stratum, ...]) -> Floats:
    """P(sum = least possible + s) for the first group, when each stratum is regrouped at random."""
    return reduce(np.convolve, (_stratum_null(*stratum) for stratum in strata))


def _stratum_null(scores: tuple[int, ...], chosen: int) -> Floats:
    if 2 * chosen > len(scores):
        return _stratum_null(scores, len(scores) - chosen)[::-1]

    rises = np.array(scores, dtype=np.int64) - scores[0]
    step = max(1, int(np.gcd.reduce(rises)))
    counts = _count_subsets(rises // step, chosen)
    chances = np.zeros((len(counts) - 1) * step + 1)
    chances[::step] = counts / counts.sum()
    return chances


@numba.njit(nogil=True, cache=True)
def _count_subsets(scores: Integers, chosen: int) -> Floats:
    """How many subsets of `chosen` sorted scores exceed the least possible sum by 0, 1, ..."""
    n = len(scores)
    widest = 1
    for i in range(chosen):
        widest += scores[n - 1 - i] - scores[i]

    counts = np.zeros((chosen + 1, widest))
    counts[0, 0] = 1.0
    widths = np.ones(chosen + 1, dtype=np.int64)
    for i in range(n):
        # Subsets too small to be completed from the remaining scores are left behind.
        for size in range(min(i + 1, chosen), max(0, chosen - n + i), -1):
            excess = scores[i] - scores[size - 1]
            source = counts[size - 1, : widths[size - 1]]
            target = counts[size, excess : excess + len(source)]
            for s in range(len(source)):
                target[s] += source[s]
            widths[size] = excess + len(source)
    return counts[chosen].copy()


def friedman_tail(ranks: Integers) -> float:
    """P(rank sums at least this unequal) for two or three systems, over every reordering."""
    n, k = ranks.shape
    centred = ranks - (k + 1)
    if k == 2:
        flips = sign_flip_null([1] * int(np.count_nonzero(centred[:, 0])))
        totals = 2 * np.arange(len(flips)) - (len(flips) - 1)
        return min(1.0, float(flips[np.abs(totals) >= abs(centred[:, 0].sum())].sum()))

    # The third system's sum follows from the other two, so the table has two dimensions.
    chances = np.ones((1, 1))
    for row in centred + 2:
        size = len(chances)
        grown = np.zeros((size + 4, size + 4))
        for first, second in ((0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)):
            grown[row[first] : row[first] + size, row[second] : row[second] + size] += chances
        chances = grown / 6

    a = np.arange(-2 * n, 2 * n + 1)[:, None]
    spread = a**2 + a.T**2 + (a + a.T) ** 2
    return min(1.0, float(chances[spread >= (centred.sum(axis=0) ** 2).sum()].sum()))
