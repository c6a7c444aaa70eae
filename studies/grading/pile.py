"""The answers as one grader meets them. This is the only way from an answer to a grading page.

A card is named by a keyed hash that differs for each grader, and the hashes give the order. So
neither name nor place says who wrote an answer, when, or with which system.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.http import Http404

from studies.grading.answers import written_answers
from studies.models import Answer, Run, Study
from studies.versions import cohort_definition


@dataclass(frozen=True)
class Prompt:
    """What the participant was asked, and how to mark it."""

    task_title: str
    task_text: str
    task_rubric: str
    question: str
    question_rubric: str


@dataclass(frozen=True)
class Card:
    key: str
    prompt: Prompt
    answer_id: int = field(repr=False)


class Pile:
    """One kind of data. Answers to one question lie together, so that the rubric stays in mind."""

    def __init__(self, study: Study, mode: str, grader_id: int) -> None:
        self.study, self.mode, self.grader_id = study, mode, grader_id
        self._hasher = hashlib.blake2b(
            f"grading {grader_id} ".encode(), key=study.salt.encode(), digest_size=12
        )
        prompts = _prompts(study)
        shuffled = {prompt: self._shuffle_key(prompt) for prompt in prompts.values()}
        rows = written_answers(self.runs).values_list(
            "pk", "step__run__cohort", "step__task", "item"
        )
        self.cards = sorted(
            (
                Card(self._hash(pk), prompts[cohort, task, item], pk)
                for pk, cohort, task, item in rows
            ),
            key=lambda card: (shuffled[card.prompt], card.key),
        )

    @property
    def runs(self) -> QuerySet[Run]:
        return self.study.runs.filter(mode=self.mode)

    def position(self, key: str) -> int:
        for position, card in enumerate(self.cards):
            if card.key == key:
                return position
        raise Http404

    def card(self, key: str) -> Card:
        return self.cards[self.position(key)]

    def _hash(self, subject: object) -> str:
        hasher = self._hasher.copy()
        hasher.update(repr(subject).encode())
        return hasher.hexdigest()

    def _shuffle_key(self, prompt: Prompt) -> tuple[str, str]:
        return self._hash(prompt.task_title), self._hash(prompt)


def texts_for_graders(cards: Iterable[Card]) -> dict[int, str]:
    """The redacted text of each card's answer where there is one, and else the answer."""
    answers = Answer.objects.filter(pk__in=[card.answer_id for card in cards])
    rows = answers.values_list("pk", "text", "review__redacted_text")
    return {pk: redacted or text for pk, text, redacted in rows}


def _prompts(study: Study) -> dict[tuple[int, str, str], Prompt]:
    """Each cohort's latest wording. An answer's own version would tell when it was written."""
    latest = {version.cohort: version for version in study.history}
    return {
        (cohort, task.id, question.id): Prompt(
            task.title, task.text, task.rubric, question.text, question.rubric
        )
        for cohort, version in latest.items()
        for task in cohort_definition(version).tasks
        for question in task.questions
    }
