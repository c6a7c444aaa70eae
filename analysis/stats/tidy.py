"""From the tidy table to one participants-by-systems array for each measure."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.stats.layout import Layout, Sample, Slot
from analysis.stats.results import Design

COLUMNS = ("participant", "system", "task", "period", "measure", "value")


class TidyTable:
    """Several values of a measure for one participant and system are averaged.

    A participant's periods and tasks on a system are gathered from all of their rows, so a
    questionnaire's row need not name the task that came before it.
    """

    def __init__(self, table: pd.DataFrame, systems: Sequence[str] | None) -> None:
        table = table.reindex(columns=COLUMNS)
        self.systems = tuple(table["system"].unique() if systems is None else systems)
        table = table[table["system"].isin(self.systems)]

        rows, participants = pd.factorize(table["participant"])
        self.n = len(participants)
        self._shape = self.n, len(self.systems)
        self._cells = rows * len(self.systems) + pd.Index(self.systems).get_indexer(table["system"])
        self._values = table["value"].to_numpy(dtype=float, na_value=np.nan)
        self._measures = table.groupby("measure", sort=False, observed=True).indices
        self._layout = self._read_layout(table)
        self.measures = tuple(table["measure"].unique())

    @property
    def design(self) -> Design:
        """Within subjects as soon as anyone has rows for two systems."""
        used = np.unique(self._cells)
        return "within" if len(used) > self.n else "between"

    def sample(self, measure: str) -> Sample:
        rows = self._measures.get(measure, np.zeros(0, dtype=int))
        rows = rows[np.isfinite(self._values[rows])]
        size = self.n * len(self.systems)
        counts = np.bincount(self._cells[rows], minlength=size)
        sums = np.bincount(self._cells[rows], self._values[rows], minlength=size)
        means = np.divide(sums, counts, out=np.full(size, np.nan), where=counts > 0)
        return Sample(means.reshape(self._shape), self._layout)

    def _read_layout(self, table: pd.DataFrame) -> Layout:
        periods = self._levels(pd.to_numeric(table["period"]))
        tasks = self._levels(table["task"].astype("string").replace("", pd.NA))
        slots = [Slot(*levels) for levels in zip(periods, tasks, strict=True)]
        k = len(self.systems)
        return [slots[row * k : (row + 1) * k] for row in range(self.n)]

    def _levels(self, column: pd.Series) -> list[tuple]:
        """The distinct entries of a column for each participant and system, sorted."""
        found: list[list] = [[] for _ in range(self.n * len(self.systems))]
        entries = pd.DataFrame({"cell": self._cells, "level": column.array})
        for cell, level in entries.dropna().drop_duplicates().itertuples(index=False):
            found[cell].append(level)
        return [tuple(sorted(levels)) for levels in found]
