"""Which edits leave a study the same experiment, and which start a new cohort."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from studies.definition.questionnaire import Questionnaire
from studies.definition.schema import Definition


def substance(definition: Definition, models: Mapping[str, int]) -> dict[str, Any]:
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


def fingerprint(definition: Definition, models: Mapping[str, int]) -> str:
    """Equal for two versions exactly when their runs can be pooled."""
    text = json.dumps(substance(definition, models), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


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
