"""A file of results gathered elsewhere, as the tidy table.

It has a row for each participant and system and a column for each measure, or else it is tidy
already, with the columns `measure` and `value`.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.planning.numbers import is_missing
from analysis.planning.sheet import NAMES, Sheet, plain, read_numbers, read_sheet
from analysis.stats.results import Design
from jobs.errors import UserError

MAX_SYSTEMS = 12
MAX_COMPARISONS = 1_000
MAX_LEVELS = 200

KEYS = ["participant", "system", "task", "period"]
TRAITS = ("age", "gender", "sex")
NOT_MEASURES = {
    "",
    "unnamed0",
    "index",
    "sequence",
    "order",
    "group",
    "trial",
    "session",
    "block",
    *TRAITS,
    *NAMES["participant"],
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


@dataclass(frozen=True)
class DataFile:
    table: pd.DataFrame
    systems: list[str]
    measures: list[str]
    design: Design
    notes: list[str]
    """Whatever was left out, merged or averaged."""

    def find_measure(self, name: str) -> str:
        for measure in self.measures:
            if measure.casefold() == name.strip().casefold():
                return measure
        raise UserError(f"There is no measure “{name}”. The file has: {', '.join(self.measures)}.")


def read_data_file(path: Path, design: Design | None = None, decimal: str = "") -> DataFile:
    """`design` and the `decimal` mark are needed only where the file leaves them in doubt."""
    notes: list[str] = []
    sheet = read_sheet(path, notes)
    if not sheet.rows:
        raise UserError(f"{sheet.name} has a header but no rows.")

    keys = pd.DataFrame(
        {
            "participant": _unified(sheet, "participant", notes, _id_key),
            "system": _unified(sheet, "system", notes, _name_key),
            "task": _unified(sheet, "task", notes, _id_key),
            "period": _periods(sheet),
        }
    )
    systems = keys["system"].unique().tolist()
    _check_systems(sheet, systems)
    _note_rare_systems(keys, notes)
    design = design or _design_of(keys, sheet)
    if design == "between":
        keys["participant"] = keys.groupby(["participant", "system"], sort=False).ngroup()
    _check_periods(keys, sheet)

    table = _tidy(sheet, keys, decimal, notes)
    measures = table["measure"].unique().tolist()
    if len(measures) * len(systems) * (len(systems) - 1) // 2 > MAX_COMPARISONS:
        raise UserError(
            f"{len(measures)} measures on {len(systems)} systems make more than "
            f"{MAX_COMPARISONS:,} comparisons, which is the limit. Remove some columns."
        )
    return DataFile(table, systems, measures, design, notes)


def _name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def _id_key(name: str) -> str:
    """A spreadsheet turns the id 007 into 7, pandas into 7.0, and people type P07 or P7."""
    number = re.fullmatch(r"([^\d.,]*)(\d+)(?:[.,]0)?", name)
    return _name_key(number[1] + (number[2].lstrip("0") or "0") if number else name)


def _unified(sheet: Sheet, role: str, notes: list[str], key: Callable[[str], str]) -> list[str]:
    """A column of names, each in the first of its spellings."""
    if role not in sheet.roles:
        return [""] * len(sheet.rows)
    cells = sheet.cells(sheet.roles[role])
    first: dict[str, str] = {}
    names = {cell: first.setdefault(key(cell), cell) for cell in dict.fromkeys(cells)}
    if respelt := [cell for cell, name in names.items() if cell != name]:
        others = f", and {len(respelt) - 1} more likewise" if len(respelt) > 1 else ""
        notes.append(f"The {role} “{respelt[0]}” was read as “{names[respelt[0]]}”{others}.")
    return ["" if role == "task" and is_missing(cell) else names[cell] for cell in cells]


def _periods(sheet: Sheet) -> list[float]:
    periods = [float("nan")] * len(sheet.rows)
    for at, row in enumerate(sheet.rows if "period" in sheet.roles else ()):
        cell = row.cells[sheet.roles["period"]]
        if number := re.fullmatch(r"\D{0,20}(\d{1,4})(?:[.,]0+|st|nd|rd|th)?", cell, re.IGNORECASE):
            periods[at] = int(number[1])
        elif cell.casefold() in ORDINALS:
            periods[at] = ORDINALS.index(cell.casefold()) + 1
        elif not is_missing(cell):
            raise UserError(
                f"{row.where}: the period “{cell[:40]}” is not a number. Write 1 for the system "
                "that a participant used first, 2 for the next, and so on."
            )
    return periods


def _check_systems(sheet: Sheet, systems: list[str]) -> None:
    if not 2 <= len(systems) <= MAX_SYSTEMS:
        raise UserError(
            f"A comparison needs 2 to {MAX_SYSTEMS} systems, and the system column of {sheet.name} "
            f"has {len(systems)}: {', '.join(name[:40] for name in systems[: MAX_SYSTEMS + 1])}."
        )


def _note_rare_systems(keys: pd.DataFrame, notes: list[str]) -> None:
    counts = keys.groupby("system", sort=False)["participant"].nunique()
    for system, count in counts[4 * counts <= counts.max()].items():
        notes.append(
            f"Only {count} of the participants used “{system}”. If that is a misspelling, "
            "correct it: it now counts as a system of its own."
        )


def _design_of(keys: pd.DataFrame, sheet: Sheet) -> Design:
    used = keys.groupby("participant", sort=False)["system"].nunique()
    repeated = used.index[used > 1]
    if not len(repeated):
        return "between"
    if 4 * len(repeated) < keys.groupby("system")["participant"].nunique().nlargest(2).iloc[-1]:
        raise UserError(
            f"In {sheet.name}, only {len(repeated)} of {len(used)} participants, such as "
            f"“{repeated[0]}”, appear with more than one system, so it is unclear whether the data "
            "are paired. Correct the ids, or state the design (--design within, or between)."
        )
    for column in (at for trait in TRAITS if (at := sheet.position(trait)) is not None):
        cells = pd.Series([None if is_missing(c) else c.casefold() for c in sheet.cells(column)])
        changes = cells.groupby(keys["participant"], sort=False).nunique() > 1
        if 4 * changes.sum() > len(repeated):
            raise UserError(
                f"In {sheet.name}, the {sheet.columns[column]} of {changes.sum()} participants, "
                f"such as “{changes.idxmax()}”, differs from row to row, so each group may number "
                "its people from 1. State the design (--design between, or within)."
            )
    return "within"


def _check_periods(keys: pd.DataFrame, sheet: Sheet) -> None:
    for role in ("task", "period"):
        if keys[role].nunique() > MAX_LEVELS:
            raise UserError(
                f"{sheet.name} has {keys[role].nunique():,} different {role}s, and the limit is "
                f"{MAX_LEVELS}. If that column only numbers the rows, call it trial."
            )
    slots = keys.dropna(subset="period").drop_duplicates(["participant", "period", "system"])
    for at in slots.index[slots.duplicated(["participant", "period"])][:1]:
        raise UserError(
            f"{sheet.rows[at].where}: {keys['participant'][at]} has two systems in period "
            f"{keys['period'][at]:g}. The period is 1 for the system used first, 2 for the next."
        )


def _tidy(sheet: Sheet, keys: pd.DataFrame, decimal: str, notes: list[str]) -> pd.DataFrame:
    others = [c for c in range(len(sheet.columns)) if c not in sheet.roles.values()]
    names, values = sheet.position("measure"), sheet.position("value")
    if names is not None and values is not None:
        keys = keys.assign(measure=sheet.cells(names))
        wanted, others = [values], [c for c in others if c != names]
    else:
        wanted = [c for c in others if plain(sheet.columns[c]) not in NOT_MEASURES]

    numbers = read_numbers(sheet, wanted, decimal)
    if not numbers:
        raise UserError(f"{sheet.name} has no column of numbers to compare.")
    unused = [column for column in others if column not in numbers]
    _note_unused(sheet, unused, notes)

    labels = pd.DataFrame({column: sheet.cells(column) for column in unused}, index=keys.index)
    wide = _without_repeats(sheet, keys.join(labels), pd.DataFrame(numbers), notes)
    if "measure" in keys:
        return wide.rename(columns={values: "value"})[[*KEYS, "measure", "value"]]
    table = wide.melt(KEYS, list(numbers), var_name="measure")
    return table.assign(measure=table["measure"].map(dict(enumerate(sheet.columns))))


def _note_unused(sheet: Sheet, unused: list[int], notes: list[str]) -> None:
    names = [sheet.columns[c] or f"column {c + 1} (no name)" for c in unused if any(sheet.cells(c))]
    if names:
        notes.append(f"Not compared, being text or labels: {', '.join(names)}.")
    if "period" not in sheet.roles and {"order", "sequence", "session", "block"} & set(
        map(plain, names)
    ):
        notes.append("To allow for the order, add a column called period: 1 for the first system.")


def _without_repeats(
    sheet: Sheet, labels: pd.DataFrame, numbers: pd.DataFrame, notes: list[str]
) -> pd.DataFrame:
    """Drop exact copies. Rows that only their numbers tell apart are a mistake in the file."""
    wide = labels.join(numbers).drop_duplicates()
    if copies := len(labels) - len(wide):
        notes.append(f"{copies} row{'s' * (copies > 1)} left out as an exact copy of another.")
    for at in wide.index[wide.duplicated(list(labels))][:1]:
        raise UserError(
            f"{sheet.rows[at].where}: {sheet.rows[at].cells[sheet.roles['participant']]} already "
            f"has other values for {labels['system'][at]}. Remove the wrong row or, if both are "
            "right, tell them apart in a column called task or trial."
        )
    if wide.duplicated([key for key in ("participant", "system", "measure") if key in wide]).any():
        notes.append("A participant’s several rows for one system were averaged.")
    return wide
