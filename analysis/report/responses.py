"""What participants said beyond the scores: one-off questions, choices, and their own words."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from analysis.dataset import Dataset
from analysis.questions import Key, Question, option_number, questions, replies_of
from analysis.records import Participant, Reply
from analysis.stats.pairs import summarise
from analysis.stats.results import Summary
from studies.definition.questionnaire import Item
from studies.models import RunStep


@dataclass(frozen=True)
class NumberQuestion:
    text: str
    summary: Summary
    range: tuple[float, float]


@dataclass(frozen=True)
class ChoiceQuestion:
    text: str
    groups: list[str]
    counts: list[tuple[str, list[int]]]
    """Each option, with how many of each group chose it."""


@dataclass(frozen=True)
class Quote:
    participant: str
    system: str
    text: str


@dataclass(frozen=True)
class OpenQuestion:
    text: str
    quotes: list[Quote]


@dataclass(frozen=True)
class Responses:
    numbers: list[NumberQuestion]
    choices: list[ChoiceQuestion]
    comments: list[OpenQuestion]
    task_answers: list[OpenQuestion]


Given = list[tuple[Participant, RunStep, Reply]]


def gather_responses(dataset: Dataset, by_system: bool) -> Responses:
    """Of the analysed participants. Without `by_system`, nothing is tied to a system."""
    given = _by_question(dataset)
    responses = Responses([], [], [], [])
    for question in questions(dataset.definition):
        replies, item = given.get(question.key), question.item
        if not replies or (item and item.expect is not None):
            continue
        if item is None:
            responses.task_answers.append(_open_question(question, replies, by_system))
        elif item.kind == "text":
            responses.comments.append(_open_question(question, replies, by_system))
        elif item.kind == "choice":
            responses.choices.append(_choices(question, item, replies, dataset, by_system))
        elif question.key.phase != "each":
            responses.numbers.append(_numbers(question, replies))
    return responses


def _by_question(dataset: Dataset) -> dict[Key, Given]:
    given: dict[Key, Given] = defaultdict(list)
    for person in dataset.included:
        for key, step, reply in replies_of(person):
            if reply.number is not None or reply.text:
                given[key].append((person, step, reply))
    return given


def _open_question(question: Question, replies: Given, by_system: bool) -> OpenQuestion:
    quotes = [Quote(p.label, step.system * by_system, reply.text) for p, step, reply in replies]
    return OpenQuestion(question.title, quotes)


def _numbers(question: Question, replies: Given) -> NumberQuestion:
    values = np.array([reply.number for _, _, reply in replies])
    return NumberQuestion(question.title, summarise("", values), (values.min(), values.max()))


def _choices(
    question: Question, item: Item, replies: Given, dataset: Dataset, by_system: bool
) -> ChoiceQuestion:
    """Answers such as “the first system” mean nothing until they are split by who met what."""
    phase = question.key.phase
    is_split = by_system and phase != "before"
    counts: Counter[tuple[str, int | None]] = Counter()
    for person, step, reply in replies:
        group = (step.system or person.periods[0].system) if is_split else ""
        counts[group, option_number(person, question.key, reply)] += 1

    groups = dataset.systems if is_split else [""]
    suffix = " first" if phase == "after" and dataset.definition.design == "within" else ""
    return ChoiceQuestion(
        question.title,
        [group + suffix if group else "Participants" for group in groups],
        [
            (option, [counts[group, number] for group in groups])
            for number, option in enumerate(item.options, start=1)
        ],
    )
