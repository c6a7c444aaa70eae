"""The cells of a file of results, by column, and the numbers in them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from analysis.planning.numbers import evident_mark, is_missing, readings
from jobs.errors import UserError
from search.readers.tables import Row, read_table

MAX_CELLS = 2_000_000

# The first name that a file has is taken.
NAMES = {
    "participant": (
        *("participant", "participantid", "participants", "subject", "subjectid"),
        *("user", "userid", "pid", "id"),
    ),
    "system": ("system", "systemid", "systemname", "systems", "condition"),
    "task": ("task", "taskid"),
    "period": ("period",),
}
SUMMARY_ROWS = {"total", "totals", "grandtotal", "sum", "mean", "average", "median", "sd"}


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[str]
    roles: dict[str, int]
    """The position of the participant and system columns, and of task and period if present."""
    rows: list[Row]
    separator: str

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def position(self, name: str) -> int | None:
        return _position(self.columns, [name])


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def read_sheet(path: Path, notes: list[str]) -> Sheet:
    with read_table(path, _is_header) as table:
        if not _is_header(table.columns):
            found = ", ".join(column[:40] for column in table.columns[:12])
            raise UserError(
                f"{path.name} needs a column called participant and one called system, with a row "
                f"for each participant and system. Its columns are: {found}."
            )
        most = MAX_CELLS // len(table.columns)
        rows = list(islice(table.rows, most + 1))
    if len(rows) > most:
        raise UserError(f"{path.name} has more than {MAX_CELLS:,} cells, which is the limit.")
    for name, count in Counter(column.casefold() for column in table.columns if column).items():
        if count > 1:
            raise UserError(f"{path.name} has {count} columns called “{name}”. Rename them.")

    roles = _roles(table.columns)
    rows = _without_summaries([row for row in rows if _is_data(row, roles, notes)], roles, notes)
    return Sheet(path.name, table.columns, roles, rows, table.separator)


def read_numbers(sheet: Sheet, columns: Sequence[int], decimal: str) -> dict[int, list[float]]:
    """The values of those columns that hold numbers rather than text. Missing ones are NaN."""
    numeric = {}
    for column in columns:
        filled = [cell for cell in sheet.cells(column) if not is_missing(cell)]
        found = {cell: readings(cell) for cell in set(filled)}
        if 2 * sum(bool(found[cell]) for cell in filled) >= len(filled):
            numeric[column] = found

    file_mark = evident_mark(cell for found in numeric.values() for cell in found.values())
    return {
        column: _column_values(
            sheet, column, found, decimal or evident_mark(found.values()) or file_mark
        )
        for column, found in numeric.items()
    }


def _column_values(
    sheet: Sheet, column: int, found: dict[str, dict[str, float]], mark: str
) -> list[float]:
    values = []
    in_percent = any(cell.endswith("%") for cell in found)
    # A workbook's own numbers always come with a point; a semicolon hints at decimal commas.
    point_is_decimal = not sheet.separator or (
        sheet.separator != ";" and not mark and not _looks_grouped(found)
    )
    for row in sheet.rows:
        cell = row.cells[column]
        try:
            value = _value(cell, found[cell], mark, point_is_decimal) if cell in found else math.nan
            if in_percent and cell in found and value and not cell.endswith("%"):
                raise ValueError("has no % sign, while other cells of the column do")
        except ValueError as error:
            place = f"{row.where}, column {sheet.columns[column]}"
            raise UserError(f"{place}: “{cell[:40]}” {error}.") from None
        values.append(value)
    return values


def _looks_grouped(found: dict[str, dict[str, float]]) -> bool:
    """Beside 850 and 987, 1.234 is more likely to be a thousand and more than one and a bit."""
    dotted = [options["."] for cell, options in found.items() if "." in cell and "." in options]
    whole = [options["."] for cell, options in found.items() if cell.isdecimal() and options]
    return bool(dotted and whole) and max(whole) > 5 * max(dotted)


def _value(cell: str, options: dict[str, float], mark: str, point_is_decimal: bool) -> float:
    if not options:
        raise ValueError("is not a number. Correct it, or leave the cell empty if it is missing")
    if len(set(options.values())) == 1:
        return next(iter(options.values()))

    if "." in cell and point_is_decimal:
        return options["."]
    if not mark:
        raise ValueError(
            f"could be {options['.']:g} or {options[',']:g}. State the decimal mark "
            "(--decimal point, or --decimal comma)"
        )
    return options[mark]


def _position(columns: Sequence[str], names: Sequence[str]) -> int | None:
    headings = [plain(column) for column in columns]
    return next((headings.index(name) for name in names if name in headings), None)


def _roles(columns: Sequence[str]) -> dict[str, int]:
    positions = {role: _position(columns, names) for role, names in NAMES.items()}
    return {role: position for role, position in positions.items() if position is not None}


def _is_header(cells: Sequence[str]) -> bool:
    return {"participant", "system"} <= _roles(cells).keys()


def _without_summaries(rows: list[Row], roles: dict[str, int], notes: list[str]) -> list[Row]:
    """A system's mean is no participant. "SD" without a mean beside it is someone's initials."""
    ids = {row.cells[roles["participant"]] for row in rows}
    found = sorted(name for name in ids if plain(name) in SUMMARY_ROWS)
    if set(map(plain, found)) <= {"sd"}:
        return rows
    notes.append(f"Left out, being no participants: the rows called {', '.join(found)}.")
    return [row for row in rows if row.cells[roles["participant"]] not in found]


def _is_data(row: Row, roles: dict[str, int], notes: list[str]) -> bool:
    blank = [role for role in ("participant", "system") if not row.cells[roles[role]]]
    if not blank:
        return True

    filled = [cell for cell in row.cells if cell]
    if len(filled) > 1 and plain(filled[0]) not in SUMMARY_ROWS:
        raise UserError(f"{row.where}: the {blank[0]} is empty. Fill it in on every row.")
    notes.append(f"{row.where} (“{filled[0][:40]}”) has no {blank[0]}, and was left out.")
    return False
