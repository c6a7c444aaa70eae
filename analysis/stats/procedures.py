"""The design picks the test. A procedure is chosen from the layout alone, before any value is seen.

The report runs a procedure once, and the power analysis runs the same one thousands of times.
"""

from collections.abc import Hashable, Sequence
from typing import Protocol

import numpy as np

from analysis.stats.adjusted import AdjustedRanks
from analysis.stats.layout import Layout, Slot, positions_by_key
from analysis.stats.ranks import Floats, noise_of
from analysis.stats.shifts import Shift, paired_shift, unpaired_shift
from analysis.stats.wilcoxon import Groups, RankTest, rank_sum, signed_rank


class Procedure(Protocol):
    name: str
    n: int
    """The participants who contribute."""

    def test(self, x: Floats, y: Floats) -> RankTest: ...

    def shift(self, x: Floats, y: Floats) -> Shift: ...


class SignedRank:
    name = "signed-rank"

    def __init__(self, n: int) -> None:
        self.n = n

    def test(self, x: Floats, y: Floats) -> RankTest:
        return signed_rank(x, y)

    def shift(self, x: Floats, y: Floats) -> Shift:
        return paired_shift(x, y)


class RankSum:
    """Two groups of people, compared only within a stratum."""

    name = "rank-sum"

    def __init__(self, x_strata: Sequence[Hashable], y_strata: Sequence[Hashable]) -> None:
        xs, ys = positions_by_key(x_strata), positions_by_key(y_strata)
        self.strata = [(xs[key], ys[key]) for key in xs if key in ys]
        self.n = sum(len(x) + len(y) for x, y in self.strata)

    def test(self, x: Floats, y: Floats) -> RankTest:
        return rank_sum(self.split(x, y))

    def shift(self, x: Floats, y: Floats) -> Shift:
        return unpaired_shift(self.split(x, y))

    def split(self, x: Floats, y: Floats) -> Groups:
        return [(x[in_x], y[in_y]) for in_x, in_y in self.strata]


class Crossover:
    """Koch's (1972) test: the rank-sum test on halved period differences, between the two orders.

    Within a stratum, everyone's period difference holds the same learning and task effects, so
    only the system can tell the orders apart.
    """

    name = "crossover"

    def __init__(self, x_first: Sequence[bool], strata: Sequence[Hashable]) -> None:
        self._x_first = np.array(x_first, dtype=bool)
        self._orders = RankSum(
            [key for key, first in zip(strata, x_first, strict=True) if first],
            [key for key, first in zip(strata, x_first, strict=True) if not first],
        )
        self.n = self._orders.n

    @classmethod
    def of(cls, layout: Layout) -> "Crossover":
        """Stratified by task order. Someone whose periods are unknown has no match."""
        strata = [tuple(sorted(row)) if has_order(row) else i for i, row in enumerate(layout)]
        return cls([x < y for x, y in layout], strata)

    def test(self, x: Floats, y: Floats) -> RankTest:
        return rank_sum(self._split(x, y), noise_of(x, y) / 2)

    def shift(self, x: Floats, y: Floats) -> Shift:
        return unpaired_shift(self._split(x, y), noise_of(x, y) / 2)

    def split_by_order(self, values: Floats) -> Groups:
        return self._orders.split(values[self._x_first], values[~self._x_first])

    def _split(self, x: Floats, y: Floats) -> Groups:
        return self.split_by_order(np.where(self._x_first, x - y, y - x) / 2)


def has_order(row: Sequence[Slot]) -> bool:
    x, y = row
    return bool(x.periods and y.periods) and x.periods != y.periods


def within_procedure(layout: Layout, systems: int) -> Procedure:
    """The test for one pair of a study's `systems`; the layout has the pair's two columns."""
    if systems > 2:
        adjusted = AdjustedRanks(layout)
        return adjusted if adjusted.is_needed else SignedRank(len(layout))
    if not any(has_order(row) for row in layout):
        return SignedRank(len(layout))

    # With many tasks dealt at random, few people share a task order, and strata would waste them.
    crossover = Crossover.of(layout)
    if 2 * crossover.n < len(layout) and (adjusted := AdjustedRanks(layout)).is_testable:
        return adjusted
    return crossover


def between_procedure(x_slots: Sequence[Slot], y_slots: Sequence[Slot]) -> Procedure:
    return RankSum([slot.tasks for slot in x_slots], [slot.tasks for slot in y_slots])
