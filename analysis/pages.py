"""What the report's page and the exports' page share."""

from typing import Any

from django.http import Http404, HttpRequest

from analysis.selection import Selection, select, with_runs
from jobs.errors import UserError
from jobs.models import Job
from jobs.queue import enqueue
from studies.access import ANALYSTS, study_for


def selection_for(request: HttpRequest, slug: str) -> Selection:
    """The data that the address asks for; by default live data, or else whatever there is."""
    study = study_for(request.user, slug, ANALYSTS)
    mode = request.GET.get("mode") or next((each.mode for each in with_runs(study)), "live")
    cohort = request.GET.get("cohort")
    try:
        return select(study, mode, int(cohort) if cohort else None)
    except (UserError, ValueError) as error:
        raise Http404 from error


def frame(selection: Selection) -> dict[str, Any]:
    others = with_runs(selection.study)
    choices = others if selection in others else [selection, *others]
    has_cohorts = len({choice.cohort for choice in choices}) > 1
    return {
        "study": selection.study,
        "selection": selection,
        "choices": choices,
        "has_cohorts": has_cohorts,
    }


def start(
    request: HttpRequest, selection: Selection, task: str, title: str, **arguments: Any
) -> tuple[Job, bool]:
    """The job that builds this, and whether it is new: a double click starts only one."""
    arguments |= {
        "study_id": selection.study.pk,
        "mode": selection.mode,
        "cohort": selection.cohort,
    }
    waiting = Job.objects.filter(name=task, owner_id=request.user.pk, status__in=Job.UNFINISHED)
    job = next((job for job in waiting if job.arguments == arguments), None)
    title = f"{title} of {selection.study.slug} ({selection.mode} data)"
    return job or enqueue(task, title, request.user, **arguments), job is None
