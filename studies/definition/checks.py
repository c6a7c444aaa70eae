"""Whether a definition's fields fit together into a study that can run."""

from collections.abc import Iterator

from studies.definition.base import Location, Problem
from studies.definition.schema import (
    GRADE_MEASURE,
    JUDGED_MEASURES,
    LOG_MEASURES,
    MAX_SYSTEMS,
    Definition,
    ScreeningRule,
    Step,
)
from studies.definition.standard import standard_questionnaires, with_standard

_ONCE_A_PERIOD = ("explanation", "practice", "search", "answers")


def problems(definition: Definition) -> list[Problem]:
    """Everything that keeps this study from opening, apart from its collection and models."""
    definition = with_standard(definition)
    checks = (_design, _steps, _period, _questionnaires, _screening, _primary, _recruitment)
    return [problem for check in checks for problem in check(definition)]


def _design(definition: Definition) -> Iterator[Problem]:
    systems, tasks = len(definition.systems), len(definition.tasks)
    if systems < 2:
        yield Problem(("systems",), f"a study compares 2 to {MAX_SYSTEMS} systems")
    elif definition.design == "within" and tasks != systems:
        message = f"within subjects, {systems} systems need {systems} tasks, and there are {tasks}"
        yield Problem(("tasks",), message)
    elif not tasks:
        yield Problem(("tasks",), "a study needs a task")


def _steps(definition: Definition) -> Iterator[Problem]:
    for phase in ("before", "each", "after"):
        asked = set()
        for index, step in enumerate(getattr(definition.steps, phase)):
            location = ("steps", phase, index)
            yield from _step(definition, step, location)
            if phase != "each" and step.kind in _ONCE_A_PERIOD:
                yield Problem((*location, "kind"), f"“{step.kind}” belongs under “each”")
            if step.questionnaire and step.questionnaire in asked:
                yield Problem((*location, "questionnaire"), f"already asked under “{phase}”")
            asked.add(step.questionnaire)


def _step(definition: Definition, step: Step, location: Location) -> Iterator[Problem]:
    known = [questionnaire.id for questionnaire in definition.questionnaires]
    if step.kind == "questionnaire" and step.questionnaire not in known:
        names = ", ".join(sorted({*known, *standard_questionnaires()}))
        yield Problem((*location, "questionnaire"), f"name one of: {names}")
    if step.kind != "questionnaire" and step.questionnaire:
        yield Problem((*location, "questionnaire"), "only a questionnaire step names one")
    if step.kind == "text" and not step.text:
        yield Problem((*location, "text"), "a text step needs a text")


def _period(definition: Definition) -> Iterator[Problem]:
    kinds = [step.kind for step in definition.steps.each]
    if "search" not in kinds:
        yield Problem(("steps", "each"), "add a search step")
    for kind in _ONCE_A_PERIOD:
        if kinds.count(kind) > 1:  # type: ignore[arg-type]
            yield Problem(("steps", "each"), f"there can be only one “{kind}” step")

    if "answers" in kinds:
        if "search" in kinds[kinds.index("answers") :]:
            yield Problem(("steps", "each"), "the answers step comes after the search step")
        for index, task in enumerate(definition.tasks):
            if not task.questions:
                yield Problem(("tasks", index, "questions"), "the answers step needs a question")
    if "explanation" in kinds:
        for index, system in enumerate(definition.systems):
            if not system.explanation:
                yield Problem(("systems", index, "explanation"), "the explanation step needs one")


def _questionnaires(definition: Definition) -> Iterator[Problem]:
    for index, questionnaire in enumerate(definition.questionnaires):
        if questionnaire.id in (GRADE_MEASURE, *JUDGED_MEASURES, *LOG_MEASURES):
            yield Problem(("questionnaires", index, "id"), "this is the name of another measure")


def _screening(definition: Definition) -> Iterator[Problem]:
    for index, rule in enumerate(definition.screening):
        if message := _screening_fault(definition, rule):
            yield Problem(("screening", index), message)


def _screening_fault(definition: Definition, rule: ScreeningRule) -> str | None:
    if rule.questionnaire not in [step.questionnaire for step in definition.steps.before]:
        return f"no step under “before” asks the questionnaire “{rule.questionnaire}”"
    try:
        item = definition.questionnaire(rule.questionnaire).item(rule.item)
    except KeyError:
        return f"“{rule.questionnaire}” has no item “{rule.item}”"

    has_bounds = (rule.min, rule.max) != (None, None)
    if item.is_numeric and (rule.accept or not has_bounds):
        return "a rule on a Likert or number item has a min or a max, and no “accept”"
    if not item.is_numeric and (has_bounds or not rule.accept):
        return "a rule on a choice or text item has “accept”, and no min or max"
    if rule.min is not None and rule.max is not None and rule.min > rule.max:
        return "min is above max, so nobody could take part"
    if item.options and (unknown := sorted(set(rule.accept) - set(item.options))):
        return f"“{unknown[0]}” is not among the item's options"
    if not item.required:
        return f"“{rule.item}” screens people, so it must be required"
    return None


def _primary(definition: Definition) -> Iterator[Problem]:
    choices = ", ".join(definition.measures)
    if not definition.primary:
        yield Problem(("primary",), f"name at least one primary measure: {choices}")
    for index, name in enumerate(definition.primary):
        if name not in definition.measures:
            yield Problem(("primary", index), f"“{name}” is not measured; choose from: {choices}")
        elif name in definition.primary[:index]:
            yield Problem(("primary", index), f"“{name}” is named twice")


def _recruitment(definition: Definition) -> Iterator[Problem]:
    recruitment = definition.recruitment
    longest = max((step.minutes or 0 for step in definition.steps.all), default=0)
    if recruitment.idle_minutes <= longest:
        message = f"must be longer than the longest step, which takes {longest:g} minutes"
        yield Problem(("recruitment", "idle_minutes"), message)

    codes = recruitment.codes.model_dump()
    given = [code for code in codes.values() if code]
    if len(set(given)) < len(given):
        yield Problem(("recruitment", "codes"), "each way out needs a code of its own")
    if "prolific" in recruitment.channels:
        for outcome in ("completed", "no_consent", *["screened_out"] * bool(definition.screening)):
            if not codes[outcome]:
                yield Problem(("recruitment", "codes", outcome), "enter the code set on Prolific")
