"""A row for each analysed participant, with names that SPSS accepts."""

import re
from collections.abc import Hashable, Iterator
from itertools import count

from analysis.dataset import Dataset
from analysis.exports.table import Cell, Column, Table
from analysis.exports.tables import PARTICIPANT, SEQUENCE, SYSTEM
from analysis.measures.catalogue import item_name
from analysis.questions import Question, option_number, point_labels, questions, replies_of
from analysis.records import Participant
from studies.definition.schema import Definition
from studies.designs import sequences

# SPSS allows 64 bytes, and a number may have to be added to tell two names apart.
NAME_LENGTH = 58


def wide_table(dataset: Dataset) -> Table:
    """A measure has a column for each system or, between subjects, for each task."""
    columns = dict(_columns(dataset))
    rows = [
        [cells.get(key) for key in columns]
        for cells in (dict(_cells(person, dataset)) for person in dataset.included)
    ]
    description = "A row for each analysed participant. Written answers are in “answers”."
    return Table("wide", description, list(_with_safe_names(list(columns.values()))), rows)


def _columns(dataset: Dataset) -> Iterator[tuple[Hashable, Column]]:
    definition = dataset.definition
    is_within = definition.design == "within"
    orders = {s.number: str(s) for s in sequences(definition)} if dataset.participants else {}
    yield "participant", PARTICIPANT
    yield "sequence", Column(SEQUENCE.name, SEQUENCE.label, "number", orders)
    if not is_within:
        yield "system", SYSTEM

    conditions = dataset.systems if is_within else [task.id for task in definition.tasks]
    for each in conditions:
        yield ("period", each), Column(f"period_{each}", f"The period of {each}", "number")
        if is_within:
            yield ("task", each), Column(f"task_{each}", f"The task done with {each}")

    asked = [q for q in questions(definition) if q.item and q.item.kind != "text"]
    items = {_measure_of(q, definition): q for q in asked if q.key.phase == "each"}
    for name, entry in dataset.entries.items():
        for each in conditions if name not in items else ():
            label = f"{entry.measure.title} ({each})"
            yield (name, each), Column(f"{name}_{each}", label, "number")
    for question in asked:
        for each in conditions if question.key.phase == "each" else [""]:
            yield (question.key, each), _question_column(question, each, definition)


def _measure_of(question: Question, definition: Definition) -> str:
    assert question.item is not None
    return item_name(definition.questionnaire(question.key.questionnaire), question.item)


def _question_column(question: Question, condition: str, definition: Definition) -> Column:
    item, key = question.item, question.key
    assert item is not None
    codes = dict(enumerate(item.options, start=1))
    if item.kind == "likert":
        labels = point_labels(definition.questionnaire(key.questionnaire).scale_of(item))
        codes = {point: label for point, label in labels.items() if label}
    label = f"({condition}) {question.text}" if condition else question.title
    return Column(f"{key.questionnaire}_{key.item}_{condition}".rstrip("_"), label, "number", codes)


def _cells(person: Participant, dataset: Dataset) -> Iterator[tuple[Hashable, Cell]]:
    is_within = dataset.definition.design == "within"
    yield "participant", person.label
    yield "sequence", person.run.sequence
    for row in dataset.observations[person.label]:
        condition = row.system if is_within else row.task
        yield from (("system", row.system), (("task", condition), row.task))
        yield from ((("period", condition), row.period), ((row.measure, condition), row.value))
    for key, step, reply in replies_of(person):
        if key.questionnaire:
            value = option_number(person, key, reply) if reply.text else reply.number
            yield (key, step.system if is_within else step.task), value


def _with_safe_names(columns: list[Column]) -> Iterator[Column]:
    taken: set[str] = set()
    for column in columns:
        stem = re.sub("[^a-z0-9]+", "_", column.name)
        stem = (stem if stem[0].isalpha() else f"v{stem}")[:NAME_LENGTH].rstrip("_")
        names = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        yield Column(name, column.label, column.kind, column.codes)
