"""Stepping through a run, with each page as it was served."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.views.decorators.cache import never_cache

from search.pages.frame import Frame
from search.pages.render import render_page
from studies.access import ANALYSTS, study_for
from studies.log.gaps import log_gaps
from studies.models import Event, Run, RunStep
from studies.participant.frame import run_context
from studies.participant.step_form import StepForm
from studies.researcher import participants, timeline
from studies.researcher.screen import Screen, screen_at
from studies.researcher.transcript import transcript
from studies.systems import neutral_name, pin_of, system_of


@never_cache
def replay(request: HttpRequest, slug: str, label: str) -> HttpResponse:
    """`?at=` names a moment, and `?step=` a step's first."""
    study = study_for(request.user, slug, ANALYSTS)
    run = participants.run_labelled(study, label)
    context: dict[str, Any] = {"study": study, "run": run}
    if event := _chosen_event(request, run):
        context |= _stage(request, run, event)
        if request.headers.get("HX-Target") == "stage":
            return render(request, "studies/researcher/_stage.html", context)

    context |= {"chapters": timeline.timeline(run), "gaps": log_gaps([run])[run.pk]}
    return render(request, "studies/researcher/replay.html", context)


def _chosen_event(request: HttpRequest, run: Run) -> Event | None:
    moments = timeline.moments_of(run)
    for parameter, column in (("at", "pk"), ("step", "step__position")):
        if number := request.GET.get(parameter):
            is_number = number.isdecimal() and len(number) < 18
            if event := is_number and moments.filter(**{column: int(number)}).first():
                return event
            raise Http404
    return moments.first()


def _stage(request: HttpRequest, run: Run, event: Event) -> dict[str, Any]:
    step, definition = run.steps.get(pk=event.step_id), run.definition
    event.step = step
    replies = transcript(step)
    stage: dict[str, Any] = {
        "event": event,
        "step": step,
        "task": definition.task(step.task) if step.kind in ("search", "answers") else None,
        "system": definition.system(step.system) if step.system else None,
        "system_name": neutral_name(step.period, definition.design) if step.period else "",
        "questionnaire": definition.questionnaire(step.questionnaire)
        if step.questionnaire
        else None,
        "spec": step.spec,
        "replies": replies,
        "form": StepForm(step, drafts={reply.item: reply.answer for reply in replies}),
        "has_ended": event.kind == Event.Kind.STEP_END,
    }
    if screen := screen_at(event):
        stage |= {
            "screen": screen,
            "document": _as_served(request, step, screen),
            "marks": {
                "unfolded": screen.unfolded,
                "subject": event.paper,
                "scrolled": screen.scrolled,
            },
            "attention": [
                row | {"title": timeline.paper_title(step, row["paper"])}
                for row in screen.attention
            ],
        }
    return stage


def _as_served(request: HttpRequest, step: RunStep, screen: Screen) -> str:
    """The participant's whole page, in their language, without the script that logs."""
    run = step.run
    collection = pin_of(run.version, step.system).index.collection
    frame = Frame(saved=screen.saved, is_sample=collection.is_sample, replay=True)
    with translation.override(run.definition.language):
        context = run_context(run, step) | {
            "script": None,
            "form": StepForm(step),
            "explanation": run.definition.system(step.system).explanation,
            "search": render_page(request, system_of(run.version, step.system), screen.page, frame),
        }
        return render_to_string(f"studies/participant/steps/{step.kind}.html", context, request)
