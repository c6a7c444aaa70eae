"""Reads CSV, TSV and XLSX as people save them. Every cell stays text."""

import csv
import datetime
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from search.readers import limits
from search.readers.limits import UnreadableFileError
from search.readers.sources import Source, open_sources, open_zip

SEPARATORS = "\t,;|"
HEADER_SEARCH_ROWS = 50
FENCES = {"```", "```csv", "```tsv"}

HeaderTest = Callable[[Sequence[str]], bool]
NumberedCells = Iterator[tuple[int, list[str]]]

csv.field_size_limit(limits.RECORD_CHARACTERS + 1)


@dataclass(frozen=True, slots=True)
class Row:
    """One cell for each column. `fault` says why the cells cannot be trusted, if so."""

    where: str
    cells: list[str]
    fault: str = ""


@dataclass(frozen=True)
class Table:
    """The separator is empty for a workbook, whose numbers always have a decimal point."""

    columns: list[str]
    rows: Iterator[Row]
    separator: str = ""


@contextmanager
def read_table(path: Path, is_header: HeaderTest) -> Iterator[Table]:
    """The one table in a file, whose rows are refused if they do not fit the header.

    `is_header` recognises the header among the first rows of any sheet. If it accepts none, the
    header is the first of the widest rows, so that the caller can say which columns it found.
    """
    if (count := sum(1 for _ in open_sources(path))) != 1:
        raise UnreadableFileError(f"{path.name} holds {count} files. Give the table alone.")
    sources = open_sources(path)
    table = open_tables(next(sources), is_header)[0]
    yield Table(table.columns, map(_refuse_fault, table.rows), table.separator)


def open_tables(source: Source, is_header: HeaderTest) -> list[Table]:
    """A text file's table, or each sheet that has an accepted header, or else the first sheet."""
    if not source.is_workbook:
        return [_text_table(source, is_header)]
    tables = [
        table
        for title, rows in _sheets(source)
        if (table := _sheet_table(f"{source.name}, sheet {title}", rows, is_header))
    ]
    if not tables:
        raise UnreadableFileError(f"{source.name} is empty.")
    return [table for table in tables if is_header(table.columns)] or tables[:1]


def _refuse_fault(row: Row) -> Row:
    if row.fault:
        raise UnreadableFileError(f"{row.where}: {row.fault}.")
    return row


def _header_rank(position: int, cells: list[str], is_header: HeaderTest) -> tuple[int, ...]:
    """Accepted before not; then wide before narrow, as a title above the header is narrow."""
    width = sum(map(bool, cells))
    if is_header(cells):
        return (1, min(width, 2), -position, width)
    return (0, width, -position)


def _rows(place: str, columns: list[str], records: NumberedCells) -> Iterator[Row]:
    width = len(columns)
    for number, cells in records:
        if not any(cells) or cells[:width] == columns or _is_rule(cells):
            continue
        fault = ""
        if any(cells[width:]):
            fault = "the row has more cells than the header; a separator in a cell needs quotes"
        yield Row(f"{place} {number}", (cells + [""] * (width - len(cells)))[:width], fault)


def _is_rule(cells: list[str]) -> bool:
    """The line under the header of a Markdown table."""
    return all("---" in cell and not cell.strip(":-") for cell in cells if cell)


def _text_table(source: Source, is_header: HeaderTest) -> Table:
    # A table pasted from Markdown brings its code fence along.
    lines = (pair for pair in enumerate(source.lines(), 1) if pair[1].rstrip() not in FENCES)
    first = list(islice((pair for pair in lines if pair[1].strip()), 1))
    first += islice(lines, HEADER_SEARCH_ROWS)
    if not first:
        raise UnreadableFileError(f"{source.name} is empty.")

    def rank(choice: tuple[int, str]) -> tuple[int, ...]:
        position, separator = choice
        return _header_rank(position, _split_line(first[position][1], separator), is_header)

    position, separator = max(((at, s) for at in range(len(first)) for s in SEPARATORS), key=rank)
    rest = chain(first[position:], lines)
    if _is_web_of_science(first[position][1]):
        records: NumberedCells = ((number, _split_line(line, "\t")) for number, line in rest)
    else:
        records = _records(source, rest, separator)
    _, columns = next(records)
    return Table(columns, _rows(f"{source.name}, line", columns, records), separator)


def _is_web_of_science(header: str) -> bool:
    """Its exports quote nothing, so a cell may open a quotation that it never closes."""
    return header.startswith("PT\t")


def _split_line(line: str, separator: str) -> list[str]:
    """The cells of a line on its own, in which quotes may be ordinary characters."""
    try:
        reader = csv.reader(
            [line], delimiter=separator, skipinitialspace=True, strict=separator == "\t"
        )
        cells = next(reader)
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _records(source: Source, lines: Iterator[tuple[int, str]], separator: str) -> NumberedCells:
    taken: list[tuple[int, str]] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        for number, line in lines:
            taken.append((number, line))
            size += len(line)
            if size > limits.RECORD_CHARACTERS:
                raise limits.oversized(source.line(taken[0][0]))
            yield line
        if taken:
            raise limits.truncated(source.line(taken[0][0]))

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    narrowest = tabs = 0
    while True:
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            cells = None
        # Most TSV quotes nothing, so a cell that opens with a quote must not swallow whole rows.
        are_rows = len(taken) > 1 and {line.count("\t") for _, line in taken} == {tabs or -1}
        if are_rows or (cells is None and len(taken) == 1):
            yield from ((number, _split_line(line, separator)) for number, line in taken)
        elif cells is None:
            raise UnreadableFileError(
                f"{source.line(taken[0][0])}: a quoted cell is not closed where it should be."
            )
        elif any(cells):
            # An unfinished last line that is shorter than every other row has been cut.
            if len(cells) < narrowest - 1 and not taken[-1][1].endswith("\n"):
                raise limits.truncated(source.line(taken[0][0]))
            if not narrowest and separator == "\t":
                tabs = len(cells) - 1
            narrowest = min(narrowest or len(cells), len(cells))
            yield taken[0][0], cells
        taken.clear()
        size = 0


def _sheet_table(place: str, rows: NumberedCells, is_header: HeaderTest) -> Table | None:
    filled = (row for row in rows if any(row[1]))
    first = list(islice(filled, HEADER_SEARCH_ROWS))
    if not first:
        return None
    position = max(range(len(first)), key=lambda at: _header_rank(at, first[at][1], is_header))
    columns = first[position][1]
    # A cell beyond the header is a note in the margin: nothing has shifted, as it may in text.
    body = ((n, cells[: len(columns)]) for n, cells in chain(first[position + 1 :], filled))
    return Table(columns, _rows(f"{place}, row", columns, body))


def _sheets(source: Source) -> list[tuple[str, NumberedCells]]:
    import openpyxl  # Slow to import, and seldom needed.

    data = io.BytesIO(source.stream.read(limits.WORKBOOK_BYTES))
    with open_zip(source.name, data) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise UnreadableFileError(
                f"{source.name} unpacks to more than {limits.WORKBOOK_BYTES // limits.MB} MB, "
                "which is the limit for workbooks. Save it as CSV."
            )

    def numbered(rows: Iterable[tuple[object, ...]]) -> NumberedCells:
        with _workbook_errors(source):
            for number, row in enumerate(rows, 1):
                cells = [_cell_text(value) for value in row]
                if sum(map(len, cells)) > limits.RECORD_CHARACTERS:
                    raise limits.oversized(f"{source.name}, row {number}")
                yield number, cells

    with _workbook_errors(source):
        book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs state a wrong size.
        return [(sheet.title, numbered(sheet.iter_rows(values_only=True))) for sheet in sheets]


@contextmanager
def _workbook_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except UnreadableFileError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise UnreadableFileError(
            f"{source.name} is not an intact .xlsx workbook. Save it as .xlsx or CSV; "
            "if it is a zip inside another archive, unpack it."
        ) from error


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"  # What a spreadsheet shows: 0.3, not 0.30000000000000004.
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value).strip()
