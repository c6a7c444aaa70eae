"""The ways out: each outcome's page, withdrawal, and a lab's next participant."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation

from studies import erasure
from studies.models import Run, Version
from studies.participant.entry import arrival_of, ticket_of
from studies.participant.frame import ending_settings, run_context
from studies.participant.identity import public_view, run_cookie, run_view
from studies.runs.outcomes import OUTCOMES, PROLIFIC_RETURN, completion_code


def outcome_page(
    request: HttpRequest, version: Version, outcome: str, channel: str, **context: Any
) -> HttpResponse:
    definition = version.definition
    # A preview's code would be as good as a real one to whoever saw the screen.
    is_preview = context.get("mode") == Run.Mode.PREVIEW
    code = "PREVIEW" if is_preview else completion_code(version.study, definition, outcome)
    returns = channel == "prolific" and getattr(definition.recruitment.codes, outcome)
    context |= {
        "definition": definition,
        "status": outcome,
        "outcome": OUTCOMES[outcome],
        "code": code,
        "prolific_url": PROLIFIC_RETURN.format(code=code) if returns else "",
        "is_lab": channel == "lab",
    }
    return render(request, "studies/participant/outcome.html", context)


def end_page(request: HttpRequest, run: Run) -> HttpResponse:
    context = run_context(run) | {"script": None, "ending": ending_settings(run, is_over=True)}
    return outcome_page(request, run.version, run.status, _channel(request, run), **context)


@run_view("GET", "POST")
def withdraw_now(request: HttpRequest, run: Run) -> HttpResponse:
    if not run.withdrawal_code:
        return redirect("run", run.pk)
    if request.method == "GET":
        return render(request, "studies/participant/withdraw.html", run_context(run))

    erasure.withdraw(run)
    return redirect("run", run.pk)


@public_view
def withdraw_by_code(request: HttpRequest) -> HttpResponse:
    code = request.POST.get("code", "")
    run = erasure.run_with_code(code)
    if run is None:
        context = {"code": code[:40], "is_unknown": request.method == "POST"}
        return render(request, "studies/participant/withdraw_by_code.html", context)

    erasure.withdraw(run)
    with translation.override(run.definition.language):
        ending = ending_settings(run, is_over=True)
        return outcome_page(request, run.version, run.status, "", mode=run.mode, ending=ending)


@run_view("POST")
def next_participant(request: HttpRequest, run: Run) -> HttpResponse:
    """Let go of the run, so that the next person at this computer can neither see nor use it."""
    route = "study-join-pilot" if run.mode == Run.Mode.PILOT else "study-join"
    response = redirect(route, run.study.slug)
    response.delete_cookie(run_cookie(run.study_id, run.mode), samesite="Lax")
    return response


def _channel(request: HttpRequest, run: Run) -> str:
    """Withdrawal erases the channel, but the browser still knows how it came."""
    if run.channel:
        return run.channel
    arrival = arrival_of(ticket_of(request, run.study, run.mode), run.study)
    return arrival.channel if arrival else ""
