import re
from typing import Any
from uuid import UUID

from django.urls import reverse

from analysis.cache import existing_study
from analysis.exports.builds import build_export
from analysis.exports.views import ready_query
from analysis.planning import answers
from analysis.planning.requests import Request
from analysis.report.builds import build_report
from analysis.report.views import build_query
from analysis.selection import Selection
from jobs.errors import UserError
from jobs.task import Attempt, job_task


@job_task("analysis.report")
def report(job: Attempt, study_id: int, mode: str, cohort: int, is_withheld: bool) -> str:
    selection = Selection(existing_study(study_id), mode, cohort)
    key = build_report(selection, is_withheld, job.progress).name
    page = reverse("report", args=[selection.study.slug])
    return f"{page}?{build_query(selection, is_withheld, key)}"


@job_task("analysis.export")
def export(job: Attempt, study_id: int, mode: str, cohort: int, kind: str, with_ids: bool) -> str:
    selection = Selection(existing_study(study_id), mode, cohort)
    key = build_export(selection, kind, with_ids, job.progress).name
    page = reverse("exports", args=[selection.study.slug])
    return f"{page}?{ready_query(selection, kind, with_ids, key)}"


@job_task("analysis.planning")
def planning(job: Attempt, page: str, token: str, fields: dict[str, Any]) -> str:
    """A mistake in the input is an answer too, so that it is shown beside the form."""
    request = Request(job.job.owner_id or 0, token)
    work = answers.power if page == "power" else answers.compare
    try:
        answer = {"html": work(request.upload, job.progress, **fields)}
    except UserError as error:
        # The page has fields where the command has options.
        answer = {"error": re.sub(r" \(--[^)]*\)", "", str(error))}
    request.save_answer({"fields": fields, "had_file": bool(request.upload), **answer})
    request.discard_upload()
    return reverse(page, args=[UUID(token)])
