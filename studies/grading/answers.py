"""The answers that get graded, and the marks that they have so far."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from studies.definition.schema import HIGHEST_GRADE, LOWEST_GRADE
from studies.models import Answer, Mark, Review, Run

GRADES = range(LOWEST_GRADE, HIGHEST_GRADE + 1)


@dataclass
class Standing:
    """Where the grading of one answer stands. Marks are by grader."""

    marks: dict[int, int] = field(default_factory=dict)
    first_marks: dict[int, int] = field(default_factory=dict)
    settled: int | None = None
    redacted: bool = False
    reported: bool = False

    @property
    def is_marked(self) -> bool:
        return bool(self.marks) or self.settled is not None

    @property
    def gap(self) -> int:
        return max(self.marks.values(), default=0) - min(self.marks.values(), default=0)

    @property
    def is_unsettled(self) -> bool:
        return self.gap > 0 and self.settled is None


def task_answers(runs: QuerySet[Run]) -> QuerySet[Answer]:
    """Only completed runs count. An answer that turned up sooner would betray its period."""
    return Answer.objects.filter(
        step__run__in=runs.filter(status=Run.Status.COMPLETED), step__kind="answers"
    )


def written_answers(runs: QuerySet[Run]) -> QuerySet[Answer]:
    """Graders see no blanks: the definition says what those are worth."""
    return task_answers(runs).exclude(text="")


def standings(runs: QuerySet[Run]) -> dict[int, Standing]:
    """For every written answer, by its id."""
    answers = written_answers(runs)
    found = {pk: Standing() for pk in answers.values_list("pk", flat=True)}

    marks = Mark.objects.filter(answer__in=answers).order_by("grader")
    for answer, grader, value, first in marks.values_list("answer", "grader", "value", "first"):
        standing = found.setdefault(answer, Standing())
        standing.marks[grader], standing.first_marks[grader] = value, first
    for review in Review.objects.filter(answer__in=answers):
        standing = found.setdefault(review.answer_id, Standing())
        standing.settled, standing.reported = review.settled, review.reported
        standing.redacted = bool(review.redacted_text)
    return found
