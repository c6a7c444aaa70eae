"""Which edits leave a study the same experiment, and which start a new cohort."""

import hashlib
import json
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from studies.definition.questionnaire import Questionnaire
from studies.definition.schema import Definition, Task

# A task that keeps less than this of its title, or of its words, may be another task.
LEAST_KEPT = 0.5


def substance(definition: Definition, models: Mapping[str, str]) -> dict[str, Any]:
    """A frozen definition without its wording and recruitment; `models` is by system id.

    Rubrics and judgments are left out too: they are often written after the data are in.
    """
    used = {step.questionnaire for step in definition.steps.all}
    return {
        "design": definition.design,
        "systems": [[s.id, s.search.model_dump(mode="json")] for s in definition.systems],
        "models": dict(models),
        "tasks": [[t.id, {q.id: float(q.weight) for q in t.questions}] for t in definition.tasks],
        "steps": {
            phase: [[s.kind, s.questionnaire, s.minutes] for s in steps if s.kind != "text"]
            for phase, steps in definition.steps
        },
        "questionnaires": {q.id: _instrument(q) for q in definition.questionnaires if q.id in used},
        "screening": [
            rule.model_dump(exclude={"accept"}) | {"accept": len(rule.accept)}
            for rule in definition.screening
        ],
        "grading": definition.grading.model_dump(),
        "primary": sorted(definition.primary),
    }


def fingerprint(definition: Definition, models: Mapping[str, str]) -> str:
    """Runs can be pooled only if their versions agree in this."""
    text = json.dumps(substance(definition, models), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def rewritten_tasks(before: Definition, after: Definition) -> list[str]:
    """The ids of tasks whose wording has changed so much that only a person can tell."""
    earlier = {task.id: task for task in before.tasks}
    return [t.id for t in after.tasks if t.id in earlier and _is_rewritten(earlier[t.id], t)]


def with_marking(frozen: Definition, draft: Definition) -> Definition:
    """`frozen`, with the rubrics and judgments of a draft of the same cohort."""
    rewritten = rewritten_tasks(frozen, draft)
    tasks = (t if t.id in rewritten else _marked(t, draft.task(t.id)) for t in frozen.tasks)
    return frozen.model_copy(update={"tasks": tuple(tasks)})


def _marked(task: Task, draft: Task) -> Task:
    rubrics = {question.id: question.rubric for question in draft.questions}
    questions = tuple(q.model_copy(update={"rubric": rubrics[q.id]}) for q in task.questions)
    marking = {"questions": questions, "rubric": draft.rubric, "judgments": draft.judgments}
    return task.model_copy(update=marking)


def _is_rewritten(before: Task, after: Task) -> bool:
    old, new = _words(before), _words(after)
    titles = SequenceMatcher(None, before.title.casefold(), after.title.casefold())
    return titles.ratio() < LEAST_KEPT or len(old & new) < LEAST_KEPT * len(old)


def _words(task: Task) -> set[str]:
    texts = [task.title, task.text, *(question.text for question in task.questions)]
    return set(re.findall(r"\w+", " ".join(texts).casefold()))


def _instrument(questionnaire: Questionnaire) -> list[Any]:
    items = [
        [
            item.model_dump(include={"id", "kind", "min", "max", "reversed", "subscale"}),
            list(questionnaire.scale_of(item).points) if item.kind == "likert" else None,
            len(item.options),
            item.expect is None,
        ]
        for item in questionnaire.items
    ]
    return [questionnaire.scoring, questionnaire.higher_is_better, items]
