"""How far grading has come, and how well the graders agree."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet

from studies.grading.agreement import krippendorff_alpha, weighted_kappa
from studies.grading.answers import GRADES, Standing, standings
from studies.models import Membership, Role, Run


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
    owners: int
    """Graders who own the study, and so need not have been blind."""
    unsettled: int
    settled: int
    redacted: int
    reported: int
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
            f"{counted(self.answers, 'written answer')}, on pages that show no system, "
            "participant, period or time."
        ]
        if self.owners:
            sentences.append(
                f"The graders include {counted(self.owners, 'owner')} of the study, "
                "who could look those up."
            )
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
        if self.reported:
            sentences.append(
                f"Graders say that {counted(self.reported, 'answer')} may give the system away."
            )
        return " ".join(sentences)


def summarise_grading(runs: QuerySet[Run]) -> GradingSummary:
    owners = Membership.objects.filter(role=Role.OWNER, study__in=runs.values("study"))
    return summarise(standings(runs).values(), set(owners.values_list("user", flat=True)))


def summarise(answers: Collection[Standing], owners: Collection[int] = ()) -> GradingSummary:
    graders = {grader for answer in answers for grader in answer.marks}
    return GradingSummary(
        answers=len(answers),
        marked=sum(answer.is_marked for answer in answers),
        graders=len(graders),
        owners=len(graders.intersection(owners)),
        unsettled=sum(answer.is_unsettled for answer in answers),
        settled=sum(answer.settled is not None for answer in answers),
        redacted=sum(answer.redacted for answer in answers),
        reported=sum(answer.reported for answer in answers),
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
