"""A step's fields as a form, and its Likert items as the template draws them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from studies.definition.questionnaire import Scale
from studies.models import RunStep
from studies.runs import answers

PREFIX = "answer"


@dataclass(frozen=True)
class Point:
    value: str
    label: str
    checked: bool


@dataclass(frozen=True)
class Row:
    """A field and, if it is a Likert item, its scale."""

    field: forms.BoundField
    scale: Scale | None = None

    @property
    def labels_every_point(self) -> bool:
        return self.scale is not None and len(self.scale.labels) > 2

    @property
    def points(self) -> Iterator[Point]:
        assert self.scale is not None
        values, labels = [str(point) for point in self.scale.points], self.scale.labels
        if not self.labels_every_point:
            labels = (labels[0], *[""] * (len(values) - 2), labels[1])
        for value, label in zip(values, labels, strict=True):
            yield Point(value, label, value == self.field.value())


class StepForm(forms.Form):
    """Bound to `given`, which is keyed by item id; without it, the form shows `drafts`."""

    def __init__(
        self,
        step: RunStep,
        given: Mapping[str, str] | None = None,
        drafts: dict[str, Any] | None = None,
    ) -> None:
        data = None if given is None else {f"{PREFIX}-{k}": text for k, text in given.items()}
        super().__init__(data, prefix=PREFIX, initial=drafts)
        self.step, self.fields = step, answers.fields_of(step)

    @staticmethod
    def given_in(posted: Mapping[str, Any]) -> dict[str, str]:
        names = [name for name in posted if name.startswith(f"{PREFIX}-")]
        return {name.removeprefix(f"{PREFIX}-"): posted[name] for name in names}

    @property
    def rows(self) -> list[Row]:
        if self.step.kind != "questionnaire":
            return [Row(field) for field in self]
        questionnaire = self.step.run.definition.questionnaire(self.step.questionnaire)
        return [
            Row(self[item.id], questionnaire.scale_of(item) if item.kind == "likert" else None)
            for item in questionnaire.items
        ]
