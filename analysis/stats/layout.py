"""Who used which system, in which period and on which task."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.stats.ranks import Floats, Integers


class Slot(NamedTuple):
    """Where a system fell in one participant's run. Either part is empty when it is unknown."""

    periods: tuple[float, ...] = ()
    tasks: tuple[str, ...] = ()


Layout = Sequence[Sequence[Slot]]
"""Participants by systems."""


@dataclass(frozen=True)
class Sample:
    """One measure: `values` is participants by systems, with NaN where there is none."""

    values: Floats
    layout: Layout

    def complete(self, systems: Sequence[int]) -> "Sample":
        """These systems alone, for the participants who have a value on each of them."""
        values = self.values[:, list(systems)]
        rows = np.flatnonzero(~np.isnan(values).any(axis=1)).tolist()
        return Sample(values[rows], [[self.layout[row][s] for s in systems] for row in rows])

    def group(self, system: int) -> tuple[Floats, list[Slot]]:
        """One system's values, and the slot of each."""
        alone = self.complete([system])
        return alone.values[:, 0], [row[0] for row in alone.layout]

    def by_task(self, systems: Sequence[int]) -> list[list[Floats]]:
        """For each set of tasks, the values of each system."""
        found: dict[tuple[str, ...], list[list[float]]] = {}
        for at, system in enumerate(systems):
            for value, slot in zip(*self.group(system), strict=True):
                found.setdefault(slot.tasks, [[] for _ in systems])[at].append(value)
        return [[np.array(values) for values in found[tasks]] for tasks in sorted(found)]


def positions_by_key(keys: Iterable[Hashable]) -> dict[Hashable, Integers]:
    positions: dict[Hashable, list[int]] = {}
    for position, key in enumerate(keys):
        positions.setdefault(key, []).append(position)
    return {key: np.array(found) for key, found in positions.items()}


def indicators(levels: Sequence[Sequence[Hashable]]) -> Floats:
    """A column per level. A row with several levels, such as two tasks, is shared among them."""
    columns = {level: c for c, level in enumerate(dict.fromkeys(x for r in levels for x in r))}
    matrix = np.zeros((len(levels), len(columns)))
    for row, present in enumerate(levels):
        for level in present:
            matrix[row, columns[level]] = 1 / len(present)
    return matrix


def nuisance_terms(layout: Layout) -> dict[str, Floats]:
    """Indicators of period and of task, with a row for each participant and system."""
    slots = [slot for row in layout for slot in row]
    return {
        "period": indicators([slot.periods for slot in slots]),
        "task": indicators([slot.tasks for slot in slots]),
    }


def centre_within(rows: Floats, systems: int) -> Floats:
    """Take each participant's mean out of rows that come `systems` to a participant."""
    blocks = rows.reshape(len(rows) // systems, systems, rows.shape[1])
    return (blocks - blocks.mean(axis=1, keepdims=True)).reshape(rows.shape)


def basis_of(columns: Floats) -> Floats:
    """Orthonormal columns that span the same space, however redundant the indicators are."""
    if not columns.size:
        return columns[:, :0]
    left, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return left[:, sizes > 1e-8]


def basis_beyond(columns: Floats, known: Floats) -> Floats:
    """A basis of what `columns` add to the orthonormal `known`."""
    return basis_of(columns - known @ (known.T @ columns))
