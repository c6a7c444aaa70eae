"""From marks to each task's grade, by the definition's rules."""

from collections.abc import Sequence
from statistics import fmean, median

from django.db.models import QuerySet

from studies.definition.schema import LOWEST_GRADE, Definition, Grading
from studies.grading.answers import Standing, standings, task_answers
from studies.models import Run

Weighted = tuple[float, Standing | None]
"""A question's weight and its answer's standing, which is None for a blank."""


def run_scores(runs: QuerySet[Run], definition: Definition) -> dict[tuple[int, str], float | None]:
    """The grade of each completed run's tasks, by the run's id and the task's."""
    weights = {(t.id, q.id): q.weight for t in definition.tasks for q in t.questions}
    # Read first, so that a run which completes meanwhile is left out rather than seen as blank.
    rows = list(task_answers(runs).values_list("pk", "step__run", "step__task", "item"))
    written = standings(runs)

    tasks: dict[tuple[int, str], list[Weighted]] = {}
    for answer, run, task, question in rows:
        tasks.setdefault((run, task), []).append((weights[task, question], written.get(answer)))
    return {key: task_score(answers, definition.grading) for key, answers in tasks.items()}


def task_score(answers: Sequence[Weighted], rules: Grading) -> float | None:
    """None until every written answer is marked: a part of the questions is another measure."""
    marks = []
    for weight, standing in answers:
        if standing is not None:
            if not standing.is_marked:
                return None
            marks.append((weight, _combined(standing, rules)))
        elif rules.blanks == "missing":
            return None
        elif rules.blanks == "lowest":
            marks.append((weight, LOWEST_GRADE))
    if not marks:
        return None

    total = sum(weight * mark for weight, mark in marks)
    return total if rules.questions == "sum" else total / sum(weight for weight, _ in marks)


def _combined(standing: Standing, rules: Grading) -> float:
    if standing.settled is not None:
        return standing.settled
    marks = list(standing.marks.values())
    return median(marks) if rules.graders == "median" else fmean(marks)
