"""The participants, and one run with all that can be done to it."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from jobs.errors import UserError
from studies import erasure
from studies.access import ANALYSTS, OWNERS, study_for
from studies.definition.base import MAX_TEXT
from studies.designs import sequences
from studies.log.gaps import log_gaps
from studies.models import Run
from studies.researcher import participants
from studies.researcher.drafts import digest
from studies.researcher.scope import scope_context
from studies.researcher.transcript import transcript
from studies.researcher.views.feedback import cleaned, reporting
from studies.runs import oversight

PAGE_SIZE = 100


class InterviewForm(forms.Form):
    interview = forms.CharField(
        label="Notes from the closing interview",
        help_text="They go into the report, and are erased if the participant withdraws.",
        required=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 6}),
    )


class ExclusionForm(forms.Form):
    reason = forms.CharField(label="Reason", max_length=oversight.MAX_REASON_LENGTH)


class GrantForm(forms.Form):
    step = forms.IntegerField(min_value=1, max_value=10_000)
    granted = forms.IntegerField()
    seconds = forms.IntegerField(min_value=1, max_value=oversight.MAX_GRANT_SECONDS)


def run_list(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    scope, context = scope_context(study, request.GET)
    if scope:
        runs = scope.runs.exclude(status=Run.Status.NO_CONSENT).select_related("version")
        runs = runs.defer("consent_text", "version__definition_json")
        page = Paginator(runs, PAGE_SIZE).get_page(request.GET.get("page"))
        gaps = log_gaps(list(page))
        context |= {"page": page, "rows": [(run, gaps[run.pk]) for run in page]}
    return render(request, "studies/researcher/runs.html", context)


@never_cache
def run_detail(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    run = participants.run_labelled(study, label)
    form = InterviewForm(request.POST or None, initial={"interview": run.interview})
    basis, theirs = request.POST.get("basis", digest(run.interview)), None
    if form.is_valid():
        with reporting(request, "The notes are saved."):
            text = form.cleaned_data["interview"].replace("\r\n", "\n")
            participants.save_interview(run, request.user, text, basis)
            return redirect("run-detail", slug, label)
        basis, theirs = digest(run.interview), run.interview

    steps = run.steps.prefetch_related("answers", "drafts", "saved_papers")
    context = {
        "study": study,
        "run": run,
        "has_data": run.status not in participants.NO_DATA,
        "sequence": sequences(run.definition)[run.sequence - 1] if run.sequence else None,
        "gaps": log_gaps([run])[run.pk],
        "options": [(o, run.consent_options.get(o.id)) for o in run.definition.consent.options],
        "steps": [(step, transcript(step)) for step in steps],
        "grantable": [
            (step, round(step.granted_seconds), round(step.lost_seconds - step.granted_seconds))
            for step in steps
            if oversight.can_grant_time(step)
        ],
        "form": form,
        "basis": basis,
        "theirs": theirs,
        "exclusion_form": ExclusionForm(),
    }
    return render(request, "studies/researcher/run.html", context)


@require_POST
def exclude(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    run = participants.run_labelled(study_for(request.user, slug, ANALYSTS), label)
    if "undo" in request.POST:
        with reporting(request, f"{label} is no longer excluded."):
            oversight.include(run, request.user)
    else:
        with reporting(request, f"{label} is excluded. The report lists this, with your reason."):
            oversight.exclude(run, request.user, cleaned(ExclusionForm(request.POST))["reason"])
    return redirect("run-detail", slug, label)


@require_POST
def grant_time(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    run = participants.run_labelled(study_for(request.user, slug, OWNERS), label)
    with reporting(request, f"{label} has been given the time."):
        given = cleaned(GrantForm(request.POST))
        step = get_object_or_404(run.steps, position=given["step"])
        participants.grant_once(step, request.user, given["seconds"], given["granted"])
    return redirect("run-detail", slug, label)


@require_POST
def erase(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    run = participants.run_labelled(study_for(request.user, slug, OWNERS), label)
    with reporting(request, f"The data of {label} is erased. Earlier backups and exports remain."):
        if request.POST.get("label", "").strip().upper() != run.label:
            raise UserError(f"Nothing was erased. Type “{run.label}” to confirm.")
        erasure.withdraw(run, request.user)
    return redirect("run-detail", slug, label)
