"""One field of the definition as a form control. Its type and default come from the schema."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any

from django import forms
from django.http import HttpRequest
from pydantic import BaseModel

from studies.definition.base import MAX_TEXT

Data = dict[str, Any]
Model = type[BaseModel]
# By the control's name: its field, and the value to show in it.
Controls = dict[str, tuple[forms.Field, Any]]

MAX_ROWS = 18
ROW_LENGTH = 90


@cache
def field_schema(model: Model, key: str) -> Data:
    """A field's JSON schema, with "X or null" flattened into X and `nullable`."""
    document = model.model_json_schema()
    schema = document["properties"][key]
    options = schema.get("anyOf", [{}])
    return options[0] | schema | {"nullable": {"type": "null"} in options}


@dataclass(frozen=True)
class Input:
    key: str
    label: str
    help: str | None = None
    """Default: the schema's description."""
    _: KW_ONLY
    choices: Mapping[Any, str] | None = None
    kinds: tuple[str, ...] = ()
    """Shown only if the entry is of one of these kinds, and otherwise emptied..."""
    keep: bool = False
    """...unless the schema lets other kinds hold a value."""
    short: bool = False
    """Shares its line with its neighbours."""
    invalid: str = ""
    """Replaces the schema's message, where that is a regular expression."""

    def controls(self, model: Model, name: str, data: Data) -> Controls:
        schema = field_schema(model, self.key)
        value = data.get(self.key, schema.get("default"))
        field, shown = self._control(schema, value)
        field.label, field.required = self.label, False
        field.help_text = schema.get("description", "") if self.help is None else self.help
        return {name: (field, shown)}

    def read(self, model: Model, name: str, request: HttpRequest, data: Data) -> None:
        """Put what was posted into `data`, as text: the schema interprets it."""
        schema = field_schema(model, self.key)
        text = request.POST.get(name, "").replace("\r\n", "\n")
        if schema["type"] == "boolean":
            data[self.key] = bool(text)
        elif schema["type"] != "array":
            data[self.key] = None if schema["nullable"] and not text.strip() else text
        elif self.choices is not None:
            data[self.key] = request.POST.getlist(name)
        else:
            data[self.key] = [line for line in text.split("\n") if line.strip()]

    def _control(self, schema: Data, value: Any) -> tuple[forms.Field, Any]:
        if schema["type"] == "boolean":
            return forms.BooleanField(), bool(value)
        if self.choices is not None:
            if schema["type"] == "array":
                return _check_boxes(self.choices, value), value
            return _menu(self.choices, as_typed(value)), as_typed(value)
        if schema["type"] == "array":
            text = "\n".join(value)
            return forms.CharField(widget=text_area(text, "list")), text

        text = as_typed(value)
        if schema.get("maxLength") == MAX_TEXT:
            return forms.CharField(widget=text_area(text, "markdown")), text
        # Not type="number": a browser posts "15 min" in one as nothing, which means no limit.
        attrs = {} if schema["type"] == "string" else {"inputmode": "decimal"}
        return forms.CharField(widget=forms.TextInput(attrs)), text


@dataclass(frozen=True)
class Labels(Input):
    """A scale's labels. An empty line is a point without one."""

    def read(self, model: Model, name: str, request: HttpRequest, data: Data) -> None:
        data[self.key] = request.POST.get(name, "").splitlines()

    def _control(self, schema: Data, value: Any) -> tuple[forms.Field, Any]:
        text = "".join(f"{label}\n" for label in value)
        return forms.CharField(widget=text_area(text, "list")), text


@dataclass(frozen=True)
class ItemChoice(Input):
    """One menu for a screening rule's two fields. Its values read `questionnaire/item`."""

    def controls(self, model: Model, name: str, data: Data) -> Controls:
        chosen = f"{data['questionnaire']}/{data['item']}" if data.get("item") else ""
        return super().controls(model, name, {self.key: chosen})

    def read(self, model: Model, name: str, request: HttpRequest, data: Data) -> None:
        data["questionnaire"], _, data["item"] = request.POST.get(name, "").partition("/")


def as_typed(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def text_area(text: str, style: str) -> forms.Textarea:
    rows = sum(1 + len(line) // ROW_LENGTH for line in text.split("\n"))
    return forms.Textarea({"rows": min(max(rows, 2), MAX_ROWS), "class": style})


def _menu(choices: Mapping[Any, str], chosen: str) -> forms.Field:
    """A value that is no longer on offer stays in the menu, so that saving does not lose it."""
    options = {as_typed(value): label for value, label in choices.items()}
    options.setdefault(chosen, chosen or "Choose…")
    return forms.ChoiceField(choices=list(options.items()))


def _check_boxes(choices: Mapping[Any, str], chosen: list[str]) -> forms.Field:
    """Boxes are posted in the order shown, so that order must keep the chosen ones in theirs."""
    values = list(dict.fromkeys([*choices, *chosen]))
    if [value for value in values if value in chosen] != chosen:
        values = list(dict.fromkeys([*chosen, *values]))
    options = [(value, choices.get(value, value)) for value in values]
    return forms.MultipleChoiceField(choices=options, widget=forms.CheckboxSelectMultiple)
