"""What each kind of step shows. Its template is steps/<kind>.html."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django.utils.safestring import SafeString

from search.pages.build import build_page
from search.pages.frame import Frame
from search.pages.render import render_page
from search.pages.typesetting import typeset
from studies.models import RunStep
from studies.participant.frame import run_context, storage_scope
from studies.participant.step_form import StepForm
from studies.runs import searching
from studies.systems import pin_of, system_of

Context = dict[str, Any]


def show(request: HttpRequest, step: RunStep, form: StepForm | None = None) -> HttpResponse:
    """The page of a step that has started. `form` is one that came back with errors."""
    if step.kind in searching.SEARCHING_STEPS and request.headers.get("HX-Request"):
        response = HttpResponse(_search_fragment(request, step))
        patch_vary_headers(response, ["HX-Request"])
        return response

    drafts = list(step.drafts.all())
    context = _CONTEXTS[step.kind](request, step) | run_context(step.run, step)
    context["form"] = form or StepForm(step, drafts={draft.item: draft.text for draft in drafts})
    context["script"]["revisions"] = {draft.item: draft.revision for draft in drafts}
    return render(request, f"studies/participant/steps/{step.kind}.html", context)


def ready(request: HttpRequest, step: RunStep) -> HttpResponse:
    """The task, to read before its clock starts."""
    return render(request, "studies/participant/steps/ready.html", run_context(step.run, step))


def _text(request: HttpRequest, step: RunStep) -> Context:
    return {}


def _explanation(request: HttpRequest, step: RunStep) -> Context:
    return {"explanation": step.run.definition.system(step.system).explanation}


def _questionnaire(request: HttpRequest, step: RunStep) -> Context:
    return {"questionnaire": step.run.definition.questionnaire(step.questionnaire)}


def _search(request: HttpRequest, step: RunStep) -> Context:
    return _explanation(request, step) | {"search": _search_fragment(request, step)}


def _answers(request: HttpRequest, step: RunStep) -> Context:
    search_step = step.run.steps.get(kind="search", period=step.period)
    index = system_of(step.run.version, step.system).index
    docs = map(index.find_id, searching.saved_papers(search_step))
    papers = [index.paper(doc) for doc in docs if doc is not None]
    stored = index.formulas.mathml
    shown = [
        (paper, typeset(paper.title, stored).html(), typeset(paper.abstract, stored).html())
        for paper in papers
    ]
    return {"notes": search_step.notes, "papers": shown}


def _search_fragment(request: HttpRequest, step: RunStep) -> SafeString:
    run = step.run
    system = system_of(run.version, step.system)
    page = build_page(system, request.GET)
    frame = Frame(
        page_id=searching.log_page(step, page, timezone.now()),
        saved=searching.saved_papers(step),
        save_url=reverse("run-save", args=[run.pk, step.position]),
        max_saved=searching.MAX_SAVED,
        export_url=reverse("run-export", args=[run.pk, step.position]),
        trail_scope=f"{storage_scope(run)}.{step.position}",
        is_sample=pin_of(run.version, step.system).index.collection.is_sample,
    )
    return render_page(request, system, page, frame)


_CONTEXTS: dict[str, Callable[[HttpRequest, RunStep], Context]] = {
    "text": _text,
    "explanation": _explanation,
    "questionnaire": _questionnaire,
    "practice": _search,
    "search": _search,
    "answers": _answers,
}
