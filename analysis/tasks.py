from django.urls import reverse

from analysis.cache import existing_study
from analysis.exports.builds import build_export
from analysis.exports.views import ready_query
from analysis.report.builds import build_report
from analysis.report.views import build_query
from analysis.selection import Selection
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
