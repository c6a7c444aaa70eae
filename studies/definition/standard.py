"""The published questionnaires that ship as data files."""

from functools import cache
from pathlib import Path

from django.conf import settings

from studies.definition.questionnaire import Questionnaire
from studies.definition.schema import Definition
from studies.definition.yaml_reader import read_yaml


def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(settings.FIXTURES.glob("questionnaires/*.yaml"))}


@cache
def _read(path: Path) -> Questionnaire:
    return Questionnaire.model_validate(read_yaml(path.read_text(encoding="utf-8")).data)


def standard_questionnaires() -> dict[str, Questionnaire]:
    return {name: _read(path) for name, path in _files().items()}


def with_standard(definition: Definition) -> Definition:
    """The definition with a copy of each standard questionnaire that it uses and lacks."""
    own = {questionnaire.id for questionnaire in definition.questionnaires}
    used = {step.questionnaire for step in definition.steps.all}
    copies = [_read(path) for name, path in _files().items() if name in used - own]
    return definition.model_copy(update={"questionnaires": (*definition.questionnaires, *copies)})
