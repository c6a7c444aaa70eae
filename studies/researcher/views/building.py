"""The builder's pages."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from studies import lifecycle
from studies.access import OWNERS, may_choose_collection, study_for
from studies.definition import yaml_file
from studies.definition.base import DefinitionError, Problem
from studies.definition.standard import standard_questionnaires
from studies.definition.yaml_reader import read_yaml
from studies.models import Study
from studies.researcher import drafts
from studies.researcher.builder.experiment_forms import basics
from studies.researcher.builder.inputs import Data
from studies.researcher.builder.questionnaire_form import BLANK, QuestionnaireSection
from studies.researcher.builder.sections import FORMS, MENU, TOPICS, Section, Topic, topic_of
from studies.researcher.builder.sheet import Fault, Sheet, sentence
from studies.researcher.builder.submission import Submission
from studies.researcher.views.feedback import reporting
from studies.versions import plan

FAULTS_LISTED = 50


def build(request: HttpRequest, slug: str, topic: str = "basics") -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    if topic == "yaml":
        return _edit_yaml(request, study)
    if topic == "questionnaires":
        return _list_questionnaires(request, study)
    if topic not in FORMS:
        raise Http404
    if topic == "basics":
        section = Section(basics(study.draft, any_collection=may_choose_collection(request.user)))
    else:
        section = Section(FORMS[topic](study.draft))
    return _edit(request, study, section, "form.html", _frame(study, TOPICS[topic]))


def questionnaire(request: HttpRequest, slug: str, name: str = "") -> HttpResponse:
    """Edits one of the study's own, adapts a published one or, with no name, starts one."""
    study = study_for(request.user, slug, OWNERS)
    own = {questionnaire.id: questionnaire for questionnaire in study.draft.questionnaires}
    found = own.get(name) or standard_questionnaires().get(name)
    # A post goes ahead, so that what was typed outlives a colleague's removal or renaming.
    if name and not found and request.method != "POST":
        raise Http404

    context = _frame(study, TOPICS["questionnaires"]) | {
        "heading": found.label if found else "A new questionnaire",
        "is_published": found and name not in own,
    }
    start = found.model_dump(mode="json") if found else BLANK
    return _edit(request, study, QuestionnaireSection(name), "questionnaire.html", context, start)


@require_POST
def remove_questionnaire(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    with reporting(request, "Removed from the draft."):
        drafts.remove_questionnaire(study, request.user, name)
    return redirect("study-build", slug, "questionnaires")


def _frame(study: Study, topic: Topic) -> Data:
    planned = plan(study)
    counts = Counter(topic_of(problem.location) for problem in planned.problems)
    following = MENU[MENU.index(topic) + 1 : -1]
    return {
        "study": study,
        "plan": planned,
        "topic": topic,
        "next_topic": following[0] if following else None,
        "menu": [(entry, counts[entry]) for entry in MENU],
        "conflict": None,
    }


def _edit(
    request: HttpRequest,
    study: Study,
    section: Section,
    template: str,
    context: Data,
    start: Data | None = None,
) -> HttpResponse:
    saved = section.extract(study.draft.as_data())
    data, basis = saved or start or {}, drafts.digest(saved)
    problems = section.own(context["plan"].problems)

    if request.method == "POST":
        submission = Submission(section.parts, section.model, request)
        data, basis, problems = submission.data, request.POST.get("basis", ""), submission.problems
        if not problems and not submission.is_rearranging:
            try:
                drafts.save_section(study, request.user, section, data, basis)
                return _saved(request, study, context)
            except DefinitionError as error:
                problems = section.own(error.problems) or error.problems
            except drafts.EditConflictError as error:
                basis = drafts.digest(section.extract(study.draft.as_data()))
                context["conflict"] = error.changes
        context |= {"focus": submission.focus, "is_refused": bool(problems)}

    sheet = Sheet(section.parts, section.model, data, problems)
    context |= {"sheet": sheet, "faults": sheet.faults[:FAULTS_LISTED], "basis": basis}
    return render(request, f"studies/researcher/builder/{template}", context)


def _saved(request: HttpRequest, study: Study, context: Data) -> HttpResponse:
    topic = context["topic"]
    messages.success(request, f"{topic.title}: saved to the draft.")
    going_on = "continue" in request.POST and context["next_topic"]
    return redirect("study-build", study.slug, (going_on or topic).name)


def _list_questionnaires(request: HttpRequest, study: Study) -> HttpResponse:
    own, standard = study.draft.questionnaires, standard_questionnaires()
    context: Data = _frame(study, TOPICS["questionnaires"]) | {
        "own": own,
        "standard": standard,
        "published": [q for q in standard.values() if q.id not in {mine.id for mine in own}],
        "used": {step.questionnaire for step in study.draft.steps.all},
    }
    problems = [p for p in context["plan"].problems if topic_of(p.location) == context["topic"]]
    context["faults"] = [Fault(problem.field, sentence(problem.message)) for problem in problems]
    return render(request, "studies/researcher/builder/questionnaires.html", context)


def _edit_yaml(request: HttpRequest, study: Study) -> HttpResponse:
    context = _frame(study, TOPICS["yaml"])
    text = lifecycle.draft_as_yaml(study)
    basis, problems = drafts.digest(text), context["plan"].problems

    if request.method == "POST":
        text, basis = request.POST.get("yaml", ""), request.POST.get("basis", "")
        try:
            if upload := request.FILES.get("upload"):
                text = yaml_file.decode(upload.read(yaml_file.MAX_BYTES + 1))
            drafts.save_yaml(study, request.user, text.replace("\r\n", "\n"), basis)
            return _saved(request, study, context)
        except DefinitionError as error:
            problems, context["is_refused"] = error.problems, True
        except drafts.EditConflictError as error:
            basis, problems = drafts.digest(lifecycle.draft_as_yaml(study)), []
            context["conflict"] = error.changes

    context |= {"text": text, "basis": basis, "faults": _faults_by_line(text, problems)}
    return render(request, "studies/researcher/builder/yaml.html", context)


def _faults_by_line(text: str, problems: list[Problem]) -> list[Fault]:
    problems = problems[:FAULTS_LISTED]
    if any(problem.location and not problem.line for problem in problems):
        with suppress(DefinitionError):
            document = read_yaml(text)
            problems = [replace(p, line=p.line or document.line_of(p.location)) for p in problems]
    return [
        Fault(
            ", ".join(
                filter(None, [f"Line {problem.line}" if problem.line else "", problem.field])
            ),
            sentence(problem.message),
            f"line-{problem.line}" if problem.line else "",
        )
        for problem in problems
    ]
