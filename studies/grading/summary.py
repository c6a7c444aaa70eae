"""How far grading has come, and how well the graders agree."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet

from studies.grading.agreement import krippendorff_alpha, weighted_kappa
from studies.grading.answers import GRADES, Standing, standings
from studies.models import Run


@dataclass(frozen=True)
class Agreement:
    name: str
    value: float | None
    """None when every mark is the same, since chance would then agree as well."""
    n: int
    """Answers with at least two marks."""


@dataclass(frozen=True)
class GradingSummary:
    answers: int
    marked: int
    graders: int
    unsettled: int
    settled: int
    redacted: int
    agreement: Agreement | None

    @property
    def unmarked(self) -> int:
        return self.answers - self.marked

    @property
    def text(self) -> str:
        if not self.marked:
            return f"None of the {counted(self.answers, 'written answer')} has been marked."
        sentences = [
            f"{counted(self.graders, 'grader')} marked {self.marked:,} of "
            f"{counted(self.answers, 'written answer')}, with no sight of system, participant, "
            "period or time."
        ]
        if agreement := self.agreement:
            value = "undefined, as every mark was the same"
            if agreement.value is not None:
                value = f"{agreement.value:.2f}"
            sentences.append(
                f"On the first marks of {counted(agreement.n, 'answer')}, {agreement.name} was "
                f"{value}. Disagreements: {self.settled} settled, {self.unsettled} open."
            )
        if self.redacted:
            sentences.append(f"An owner redacted {counted(self.redacted, 'answer')}.")
        return " ".join(sentences)


def summarise_grading(runs: QuerySet[Run]) -> GradingSummary:
    return summarise(standings(runs).values())


def summarise(answers: Collection[Standing]) -> GradingSummary:
    return GradingSummary(
        answers=len(answers),
        marked=sum(answer.is_marked for answer in answers),
        graders=len({grader for answer in answers for grader in answer.marks}),
        unsettled=sum(answer.is_unsettled for answer in answers),
        settled=sum(answer.settled is not None for answer in answers),
        redacted=sum(answer.redacted for answer in answers),
        agreement=_agreement([a.first_marks for a in answers if len(a.first_marks) > 1]),
    )


def _agreement(shared: list[dict[int, int]]) -> Agreement | None:
    if not shared:
        return None
    graders = sorted({grader for marks in shared for grader in marks})
    rows = [[marks.get(grader) for grader in graders] for marks in shared]
    if len(graders) == 2:
        return Agreement(
            "Cohen’s quadratically weighted kappa", weighted_kappa(rows, GRADES), len(rows)
        )
    alpha = krippendorff_alpha(rows, GRADES, "ordinal")
    return Agreement("Krippendorff’s ordinal alpha", alpha, len(rows))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
