"""Every question that a study asks, and how a stored answer is matched to its question."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from analysis.records import Participant, Reply
from studies.definition.questionnaire import Item, Scale
from studies.definition.schema import Definition
from studies.models import RunStep


class Key(NamedTuple):
    """The same in every version of a cohort. A questionnaire can be asked in several phases."""

    phase: str
    questionnaire: str
    task: str
    """Set, in place of `questionnaire`, for a task's own question."""
    item: str


@dataclass(frozen=True)
class Question:
    key: Key
    text: str
    title: str
    """The text with enough context to stand alone."""
    item: Item | None
    """None for a task's question."""


def questions(definition: Definition) -> Iterator[Question]:
    asked = [step.questionnaire for step in definition.steps.all]
    for phase, steps in definition.steps:
        for step in steps:
            if step.questionnaire:
                when = f" ({phase})" if asked.count(step.questionnaire) > 1 else ""
                for item in definition.questionnaire(step.questionnaire).items:
                    key = Key(phase, step.questionnaire, "", item.id)
                    yield Question(key, item.text, item.text + when, item)
            for task in definition.tasks if step.kind == "answers" else ():
                for each in task.questions:
                    key = Key(phase, "", task.id, each.id)
                    yield Question(key, each.text, f"{task.title}: {each.text}", None)


def replies_of(person: Participant) -> Iterator[tuple[Key, RunStep, Reply]]:
    n_before = len(person.definition.steps.before)
    for record in person.records:
        step = record.step
        phase = "each" if step.period else "before" if step.source < n_before else "after"
        task = "" if step.questionnaire else step.task
        for item, reply in record.replies.items():
            yield Key(phase, step.questionnaire, task, item), step, reply


def option_number(person: Participant, key: Key, reply: Reply) -> int | None:
    """A choice's place among the options, from 1, which survives a change of their wording."""
    options = person.definition.questionnaire(key.questionnaire).item(key.item).options
    return options.index(reply.text) + 1 if reply.text in options else None


def point_labels(scale: Scale) -> dict[int, str]:
    """Every point, with an empty label where participants saw none."""
    if len(scale.labels) == len(scale.points):
        return dict(zip(scale.points, scale.labels, strict=True))
    return dict.fromkeys(scale.points, "") | {
        scale.min: scale.labels[0],
        scale.max: scale.labels[1],
    }
