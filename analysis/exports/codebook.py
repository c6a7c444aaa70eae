"""What every table, column, measure and question of an export means."""

from collections.abc import Iterator, Sequence

from analysis.dataset import Dataset
from analysis.exports import events
from analysis.exports.table import MODE, Cell, Column, Table
from analysis.questions import questions

COLUMNS = (
    Column("table", "The table, or “measure” or “question” for the values of such a column"),
    Column("name", "The column, measure or question; empty where the table itself is described"),
    Column("kind", "text or number"),
    Column("meaning", "What it holds"),
    Column("codes", "What each number stands for"),
)


def codebook(dataset: Dataset, tables: Sequence[Table], is_public: bool = False) -> Table:
    columns = [c for c in (*events.COLUMNS, MODE) if not (is_public and c.is_private)]
    log = Table("events", "The log, as JSON Lines. Empty keys are left out.", columns, [])
    rows = [row for table in (*tables, log) for row in _describe(table)]
    rows += _measures_and_questions(dataset)
    return Table("codebook", "What everything means.", COLUMNS, rows)


def _describe(table: Table) -> Iterator[Sequence[Cell]]:
    yield table.name, "", "", table.description, ""
    for column in table.columns:
        codes = "; ".join(f"{code} = {label}" for code, label in column.codes.items())
        yield table.name, column.name, column.kind, column.label, codes


def _measures_and_questions(dataset: Dataset) -> Iterator[Sequence[Cell]]:
    for name, entry in dataset.entries.items():
        meaning = f"{entry.measure.title} (family: {entry.measure.family}). {entry.meaning}"
        yield "measure", name, "number", meaning, ""
    for question in questions(dataset.definition):
        key, item = question.key, question.item
        kind = "number" if item and item.is_numeric else "text"
        yield "question", f"{key.questionnaire or key.task}:{key.item}", kind, question.title, ""
