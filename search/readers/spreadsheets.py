"""Papers in a table, as bibliographic databases or people write them."""

import ast
import re
from collections.abc import Iterator

from search.readers import columns
from search.readers.columns import ColumnsError
from search.readers.dates import with_year
from search.readers.records import Entry, ReadOptions, Record, Skipped
from search.readers.sources import Source
from search.readers.tables import Row, Table, open_tables

PYTHON_LIST = re.compile(r"\[(?:(?:'[^']*'|\"[^\"]*\")(?:, ?|(?=\])))*\]")


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for table in _tables(source, options):
        positions = columns.match_columns(table.columns, options.columns)
        if not columns.has_text(positions):
            problem = f"{source.name}: no column is recognised as the title or the abstract."
            raise ColumnsError(problem, table.columns)
        yield from _records(table, positions)


def column_names(source: Source, options: ReadOptions) -> list[str]:
    return [name for table in _tables(source, options) for name in table.columns]


def _tables(source: Source, options: ReadOptions) -> list[Table]:
    return open_tables(
        source, lambda cells: columns.has_text(columns.match_columns(cells, options.columns))
    )


def _records(table: Table, positions: dict[str, list[int]]) -> Iterator[Entry]:
    years = [at for at in positions["date"] if columns.simple(table.columns[at]) in columns.YEARS]
    numbered_authors = [
        at for at, name in enumerate(table.columns) if re.fullmatch(r"(?i)author[ _]?\d+", name)
    ]

    for row in table.rows:
        if row.fault:
            yield Skipped(row.where, row.fault)
            continue
        cell = {field: _cell(row, at) for field, at in positions.items()}
        if cell["title"].lower() in ("total", "totals", "sum") and not cell["abstract"]:
            yield Skipped(row.where, "it is a row of totals")
            continue
        categories = cell["categories"]
        yield Record(
            row.where,
            id=cell["id"],
            title=cell["title"],
            authors=_authors(cell["authors"]) or [row.cells[at] for at in numbered_authors],
            abstract=cell["abstract"],
            categories=_as_list(categories) or columns.split_categories(categories),
            date=with_year(cell["date"], _cell(row, years)),
            url=cell["url"],
            doi=cell["doi"],
            arxiv=cell["arxiv"],
        )


def _cell(row: Row, positions: list[int]) -> str:
    for position in positions:
        if row.cells[position] not in ("", "[]"):
            return row.cells[position]
    return ""


def _authors(cell: str) -> str | list[str]:
    """People also type one name on each line of a cell, which is not the same as wrapping it."""
    lines = [line.strip() for line in cell.splitlines()]
    is_one_each = (
        len(lines) > 1
        and {line.count(",") for line in lines} in ({0}, {1})
        and all(" " in line and not re.search(r"[;|&]|\band\b|,$", line) for line in lines)
    )
    return lines if is_one_each else _as_list(cell) or cell


def _as_list(cell: str) -> list[str]:
    """A list as pandas writes one into a cell."""
    if cell.startswith("[") and PYTHON_LIST.fullmatch(cell):
        try:
            return list(ast.literal_eval(cell))
        except (SyntaxError, ValueError):
            pass
    return []
