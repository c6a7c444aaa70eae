"""Hodges-Lehmann shifts, and the distribution-free intervals that go with the Wilcoxon tests."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from analysis.stats.counting import EXACT_LIMIT, regrouping_null, sign_flip_null
from analysis.stats.ranks import Floats, noise_of, without_noise
from analysis.stats.wilcoxon import Groups

TAIL = 0.025


@dataclass(frozen=True)
class Shift:
    estimate: float | None = None
    ci: tuple[float, float] | None = None
    """None when the sample is too small to reach 95%."""
    level: float | None = None
    """The interval's coverage without ties, at least 0.95."""


def paired_shift(x: Floats, y: Floats) -> Shift:
    """The median of the Walsh averages of the differences, zeros included."""
    if not len(x):
        return Shift()
    halves = np.sort(x - y) / 2
    n = len(halves)

    def count_up_to(limit: float) -> int:
        partners = np.searchsorted(halves, limit - halves, side="right")
        return int(np.maximum(partners - np.arange(n), 0).sum())

    span = 2 * halves[0], 2 * halves[-1]
    return _read_off(count_up_to, n * (n + 1) // 2, span, _paired_depth(n), noise_of(x, y))


def unpaired_shift(groups: Groups, noise: float | None = None) -> Shift:
    """The median of every x - y within a stratum."""
    groups = [(np.sort(x), np.sort(y)) for x, y in groups if len(x) and len(y)]
    if not groups:
        return Shift()
    if noise is None:
        noise = noise_of(*(sample for group in groups for sample in group))

    def count_up_to(limit: float) -> int:
        return sum(int(np.searchsorted(x, y + limit, side="right").sum()) for x, y in groups)

    sizes = tuple((len(x), len(y)) for x, y in groups)
    span = min(x[0] - y[-1] for x, y in groups), max(x[-1] - y[0] for x, y in groups)
    total = sum(m * n for m, n in sizes)
    return _read_off(count_up_to, total, span, _unpaired_depth(sizes), noise)


def turning_point(holds: Callable[[float], bool], low: float, high: float, noise: float) -> float:
    """Where a condition that fails at `low` and holds at `high` starts to hold, by bisection."""
    while high - low > noise / 1000 and low < (middle := (low + high) / 2) < high:
        if holds(middle):
            high = middle
        else:
            low = middle
    return float(high)


def _read_off(
    count_up_to: Callable[[float], int],
    total: int,
    span: tuple[float, float],
    depth: tuple[int, float],
    noise: float,
) -> Shift:
    """Find order statistics by counting, since listing them all would take quadratic memory."""

    def smallest(k: int) -> float:
        return turning_point(lambda limit: count_up_to(limit) >= k, *span, noise)

    middle = {(total + 1) // 2, total // 2 + 1}
    estimate = without_noise(sum(map(smallest, middle)) / len(middle), noise)
    k, level = depth
    if k < 1:
        return Shift(estimate)
    low, high = (without_noise(smallest(rank), noise) for rank in (k, total + 1 - k))
    return Shift(estimate, (low, high), level)


@lru_cache(maxsize=256)
def _paired_depth(n: int) -> tuple[int, float]:
    if n > EXACT_LIMIT:
        return _normal_depth(n * (n + 1) / 4, n * (n + 1) * (2 * n + 1) / 24)
    return _exact_depth(sign_flip_null(range(1, n + 1)))


@lru_cache(maxsize=256)
def _unpaired_depth(sizes: tuple[tuple[int, int], ...]) -> tuple[int, float]:
    if sum(m + n for m, n in sizes) > EXACT_LIMIT:
        variance = sum(m * n * (m + n + 1) / 12 for m, n in sizes)
        return _normal_depth(sum(m * n for m, n in sizes) / 2, variance)
    return _exact_depth(regrouping_null(tuple((tuple(range(m + n)), m) for m, n in sizes)))


def _exact_depth(chances: Floats) -> tuple[int, float]:
    """The largest k with P(T < k) <= 2.5% under the tie-free null, and the coverage it gives."""
    below = np.cumsum(chances)
    k = int(np.searchsorted(below, TAIL * (1 + 1e-12), side="right"))
    return k, 1 - 2 * float(below[k - 1]) if k else 1.0


def _normal_depth(mean: float, variance: float) -> tuple[int, float]:
    return math.floor(NormalDist(mean, math.sqrt(variance)).inv_cdf(TAIL) + 0.5), 1 - 2 * TAIL
