"""The views of a run's steps. Each request checks where the run is; past steps redirect."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from jobs.errors import UserError
from search.reading_list import export_response
from studies.log.limits import TooFastError
from studies.models import Run, RunStep
from studies.participant import step_pages
from studies.participant.identity import notice, run_view
from studies.participant.joining import consent_page
from studies.participant.leaving import end_page, outcome_page
from studies.participant.step_form import StepForm
from studies.runs import answers, enrolment, flow, searching
from studies.runs.searching import SEARCHING_STEPS, StepOverError
from studies.systems import system_of


@run_view("GET", "POST")
def current(request: HttpRequest, run: Run) -> HttpResponse:
    if run.mode == Run.Mode.PREVIEW and run.is_under_way and run.consented_at is None:
        return _preview_consent(request, run)
    if request.method == "POST":
        flow.try_again_for_place(run, timezone.now())
    if run.is_under_way or request.method == "POST":
        return _go_on(run)
    return end_page(request, run)


@run_view("GET", "POST")
def step_page(request: HttpRequest, run: Run, position: int) -> HttpResponse:
    if request.method == "POST":
        return _submit(request, run, position)

    now = timezone.now()
    step = flow.current_step(run, now)
    if step and step.position == position and flow.is_waiting(step):
        if step.kind == "search":
            return step_pages.ready(request, step)
        step = flow.start_step(run, position, now)
    if step is None or step.position != position:
        return _go_on(run)

    try:
        return step_pages.show(request, step)
    except StepOverError:
        return _go_on(run)
    except UserError as error:
        return _refuse(request, error)


@run_view("POST")
def start(request: HttpRequest, run: Run, position: int) -> HttpResponse:
    flow.start_step(run, position, timezone.now())
    return _go_on(run)


@run_view("POST")
def save_paper(request: HttpRequest, run: Run, position: int) -> HttpResponse:
    step = _searching_step(run, position)
    paper, saved = request.POST.get("paper", ""), request.POST.get("saved") == "1"
    try:
        searching.set_saved(step, paper, saved, timezone.now())
    except StepOverError:
        return _go_on(run)
    except UserError as error:
        return _refuse(request, error)

    if request.headers.get("HX-Request"):
        return HttpResponse(status=204)
    here, back = reverse("run-step", args=[run.pk, position]), request.POST.get("next", "")
    is_safe = back.startswith(("?", here)) and url_has_allowed_host_and_scheme(back, None)
    return redirect(f"{here}?{back.partition('?')[2]}" if is_safe else here)


@run_view("GET")
def export_papers(request: HttpRequest, run: Run, position: int) -> HttpResponse:
    step = _searching_step(run, position)
    system = system_of(run.version, step.system)
    return export_response(system, searching.saved_papers(step), request.GET.get("format", ""))


def _submit(request: HttpRequest, run: Run, position: int) -> HttpResponse:
    now = timezone.now()
    step = flow.step_at(run) if run.position == position else None
    if step and not flow.is_waiting(step):
        given = StepForm.given_in(request.POST)
        if step.kind == "questionnaire" and not flow.is_overdue(step, now):
            form = StepForm(step, answers.with_drafts(step, given))
            if not form.is_valid():
                return step_pages.show(request, step, form)
        flow.finish_step(run, position, now, given)
    return _go_on(run)


def _go_on(run: Run) -> HttpResponse:
    if run.is_under_way and run.consented_at:
        return redirect("run-step", run.pk, run.position)
    return redirect("run", run.pk)


def _searching_step(run: Run, position: int) -> RunStep:
    started = run.steps.filter(kind__in=SEARCHING_STEPS).exclude(started_at=None)
    return get_object_or_404(started, position=position)


def _refuse(request: HttpRequest, error: UserError) -> HttpResponse:
    status = 429 if isinstance(error, TooFastError) else 400
    return notice(request, _("That did not work"), str(error), status)


def _preview_consent(request: HttpRequest, run: Run) -> HttpResponse:
    if request.method == "GET":
        return consent_page(request, run.version, run.mode)
    if request.POST.get("consent") != "yes":
        return outcome_page(request, run.version, "no_consent", "", mode=run.mode)
    enrolment.consent_to_preview(run, request.POST.getlist("option"), timezone.now())
    return _go_on(run)
