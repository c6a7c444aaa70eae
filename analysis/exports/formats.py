"""Tables as CSV, XLSX and SPSS files, and zip files that are written as a stream."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyreadstat
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from analysis.exports.table import Cell, Column, Table
from jobs.errors import UserError
from search.spreadsheets import csv_lines

SHEET_ROWS = 2**20
CELL_LENGTH = 32_767
CUT_SHORT = " [Cut short here: the CSV has the rest.]"
SPSS_FILE_LABEL_BYTES = 64
SPSS_LABEL_BYTES = 255
SPSS_VALUE_LABEL_BYTES = 120


Member = tuple[str, Iterable[bytes]]
"""A file's name and its content."""


def csv_member(table: Table) -> Member:
    return f"{table.name}.csv", map(str.encode, csv_lines(table.with_header()))


def write_chunks(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)


def write_zip(path: Path, members: Iterable[Member]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, chunks in members:
            with archive.open(name, "w", force_zip64=name.endswith(".jsonl")) as file:
                file.writelines(chunks)


def write_xlsx(tables: Iterable[Table], path: Path) -> None:
    # Its temporary files stay beside the result, where a withdrawal reaches them.
    options = {"constant_memory": True, "tmpdir": path.parent}
    with xlsxwriter.Workbook(path, options) as workbook:
        bold = workbook.add_format({"bold": True})
        for table in tables:
            if len(table.rows) >= SHEET_ROWS:
                raise UserError(f"The table “{table.name}” is too long for Excel. Use the CSV.")
            sheet = workbook.add_worksheet(table.name)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, bold)
            for position, column in enumerate(table.columns):
                sheet.set_column(position, position, max(len(column.name) + 2, 14))
            for row, cells in enumerate(table.with_header()):
                for position, cell in enumerate(cells):
                    _write_cell(sheet, row, position, cell)


def _write_cell(sheet: Worksheet, row: int, column: int, cell: Cell) -> None:
    if cell is None or cell == "":
        return
    if not isinstance(cell, str):
        sheet.write_number(row, column, cell)
    elif len(cell) > CELL_LENGTH:
        sheet.write_string(row, column, cell[: CELL_LENGTH - len(CUT_SHORT)] + CUT_SHORT)
    elif cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would copy it out unescaped.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    else:
        sheet.write_string(row, column, cell)


def write_spss(table: Table, path: Path, file_label: str) -> None:
    columns = table.columns
    frame = pd.DataFrame(list(table.rows), columns=[c.name for c in columns], dtype=object)
    for column in columns:
        cells = frame[column.name]
        frame[column.name] = cells.astype(float) if column.kind == "number" else cells.fillna("")

    pyreadstat.write_sav(
        frame,
        path,
        file_label=_cut(file_label, SPSS_FILE_LABEL_BYTES),
        column_labels=[_cut(column.label, SPSS_LABEL_BYTES) for column in columns],
        variable_value_labels={
            column.name: {
                code: _cut(label, SPSS_VALUE_LABEL_BYTES) for code, label in column.codes.items()
            }
            for column in columns
            if column.codes
        },
        variable_measure={column.name: _level(column) for column in columns},
    )


def _level(column: Column) -> str:
    if column.kind == "text":
        return "nominal"
    return "ordinal" if column.codes else "scale"


def _cut(text: str, n_bytes: int) -> str:
    return " ".join(text.split()).encode()[:n_bytes].decode(errors="ignore")
