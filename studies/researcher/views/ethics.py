"""Everything that participants read, on one page to print for an ethics board."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from studies.access import ANALYSTS, study_for
from studies.definition.schema import Definition, ScreeningRule
from studies.definition.standard import with_standard
from studies.researcher.builder.inputs import as_typed
from studies.researcher.interface_texts import interface_texts
from studies.researcher.wording import CHANNELS, DESIGNS
from studies.runs.outcomes import OUTCOMES


def ethics_pack(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    version = get_object_or_404(study.history, number=number) if number is not None else None
    definition = version.definition if version else with_standard(study.draft)
    questionnaires = {own.id: own for own in definition.questionnaires}
    phases = zip(("At the start", "For each task", "At the end"), definition.steps, strict=True)

    context = {
        "study": study,
        "version": version,
        "definition": definition,
        "design": DESIGNS[definition.design],
        "channels": [CHANNELS[channel] for channel in definition.recruitment.channels],
        "rules": [_rule_text(definition, rule) for rule in definition.screening],
        "phases": [
            (title, [(step, questionnaires.get(step.questionnaire)) for step in steps])
            for title, (_, steps) in phases
            if steps
        ],
        "interface": interface_texts(),
        "outcomes": OUTCOMES.values(),
        "services": [s.search.url for s in definition.systems if s.search.kind == "outside"],
    }
    return render(request, "studies/researcher/ethics.html", context)


def _rule_text(definition: Definition, rule: ScreeningRule) -> str:
    try:
        question = definition.questionnaire(rule.questionnaire).item(rule.item).text
    except KeyError:
        question = f"{rule.questionnaire}: {rule.item}"
    bounds = [("at least", rule.min), ("at most", rule.max)]
    admitted = [f"{word} {as_typed(bound)}" for word, bound in bounds if bound is not None]
    return f"“{question}”: {' or '.join(rule.accept) or ' and '.join(admitted)}"
