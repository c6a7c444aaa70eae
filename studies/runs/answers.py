"""What a step asks, and how its drafts become answers."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from studies.database import plain_sql
from studies.definition.questionnaire import Item, Questionnaire
from studies.models import Answer, Draft, RunStep

MAX_ANSWER_LENGTH = 20_000
NOTES = "notes"

# Beyond this, one participant's answer would overflow the report's sums of squares.
MAX_NUMBER = 10**12
_SANE_SIZE = [MinValueValidator(-MAX_NUMBER), MaxValueValidator(MAX_NUMBER)]

# A form sent at the last moment needs a little while to arrive.
TIME_IN_TRANSIT = timedelta(seconds=3)


class _Text(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 4})
        super().__init__(max_length=MAX_ANSWER_LENGTH, widget=widget, **options)

    def to_python(self, value: Any) -> str | None:
        return super().to_python((value or "").replace("\r\n", "\n").replace("\0", ""))


def fields_of(step: RunStep) -> dict[str, forms.Field]:
    """The form fields of a step, by item id."""
    definition = step.run.definition
    if step.kind == "questionnaire":
        return dict(
            _questionnaire_fields(definition.questionnaire(step.questionnaire), get_language())
        )
    if step.kind == "answers":
        questions = definition.task(step.task).questions
        return {question.id: _Text(label=question.text, required=False) for question in questions}
    if step.kind == "search":
        return {NOTES: _Text(label=_("Your notes"), required=False)}
    return {}


@lru_cache(maxsize=256)
def _questionnaire_fields(questionnaire: Questionnaire, language: str) -> dict[str, forms.Field]:
    """Shared between requests, as every draft needs them and they are slow to make."""
    return {item.id: _field(questionnaire, item) for item in questionnaire.items}


def _field(questionnaire: Questionnaire, item: Item) -> forms.Field:
    common: dict[str, Any] = {"label": item.text, "required": item.required}
    if item.kind == "text":
        return _Text(**common)
    if item.kind == "number":
        widget = forms.NumberInput({"step": "any"})
        return forms.FloatField(
            min_value=item.min, max_value=item.max, validators=_SANE_SIZE, widget=widget, **common
        )

    values = item.options or [str(point) for point in questionnaire.scale_of(item).points]
    choices = [(value, value) for value in values]
    return forms.TypedChoiceField(
        choices=choices if item.required else [*choices, ("", _("No answer"))],
        coerce=int if item.kind == "likert" else str,
        widget=forms.RadioSelect,
        **common,
    )


def drafts_of(step: RunStep) -> dict[str, str]:
    return dict(step.drafts.values_list("item", "text"))


def with_drafts(step: RunStep, given: Mapping[str, str]) -> dict[str, str]:
    """What was sent, with drafts for its blanks: a stale tab must not wipe out an answer."""
    return drafts_of(step) | {item: text for item, text in given.items() if text.strip()}


def is_late(step: RunStep, now: datetime) -> bool:
    return step.deadline is not None and now > step.deadline + TIME_IN_TRANSIT


def still_counts(step: RunStep, done_at: datetime) -> bool:
    """Whether something done in time counts, however long a lost connection delayed it."""
    is_submitted = step.ended_at is not None and not step.timed_out
    return step.started_at is not None and not is_submitted and not is_late(step, done_at)


def store(step: RunStep, given: Mapping[str, str]) -> None:
    """Write a row for every item; the caller saves `step.notes`."""
    if fields := fields_of(step):
        texts = with_drafts(step, given)
        _write(step, {item: _value(field, texts.get(item)) for item, field in fields.items()})


def save_draft(
    step: RunStep, item: str, text: str, revision: int, typed_at: datetime, now: datetime
) -> None:
    """Keep what a field of a locked run holds, unless something newer is already kept."""
    field = fields_of(step).get(item)
    if field is None or not still_counts(step, typed_at):
        return

    draft = plain_sql.fetch(Draft, step_id=step.pk, item=item)
    if draft and draft.revision >= revision:
        return
    draft = draft or Draft(step=step, item=item)
    draft.text, draft.revision = text, revision
    plain_sql.save(draft, ["text", "revision"])

    if step.ended_at or is_late(step, now):
        _write(step, {item: _value(field, text)}, late=is_late(step, now))
        step.save(update_fields=["notes"])


def _value(field: forms.Field, text: str | None) -> float | str | None:
    """A half-typed number is no answer."""
    try:
        return field.clean(text)
    except ValidationError:
        return None


def _write(step: RunStep, values: Mapping[str, float | str | None], late: bool = False) -> None:
    if step.kind == "search":
        step.notes = str(values[NOTES] or "")
        return

    rows = [
        Answer(step=step, item=item, text=value, late=late)
        if isinstance(value, str)
        else Answer(step=step, item=item, number=value, late=late)
        for item, value in values.items()
    ]
    Answer.objects.bulk_create(
        rows,
        update_conflicts=True,
        update_fields=["number", "text", "late"] if late else ["number", "text"],
        unique_fields=["step", "item"],
    )
