"""How inputs are arranged into a form that follows the definition's own nesting."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, get_args

from pydantic import BaseModel

from studies.definition.base import Location
from studies.researcher.builder.inputs import Data, Input, Model


@dataclass(frozen=True)
class Group:
    """Parts under one heading. With a `key`, they edit the object under that key."""

    parts: "Parts"
    title: str = ""
    help: str = ""
    _: KW_ONLY
    key: str = ""
    folded: bool = False
    switch: str = ""
    """The label of a box which, left empty, makes the whole object null."""
    kinds: tuple[str, ...] = ()
    keep: bool = False


@dataclass(frozen=True)
class Repeat:
    """A list whose entries can be added, moved and removed."""

    key: str
    noun: str
    parts: "Parts"
    title: str = ""
    help: str = ""
    _: KW_ONLY
    start: Mapping[str, Any] = field(default_factory=dict)
    """What a new entry holds, beside its id and the schema's defaults."""

    def new_entry(self, entries: list[Data]) -> Data:
        taken = {entry.get("id") for entry in entries}
        number = len(entries) + 1
        while f"{self.noun}-{number}" in taken:
            number += 1
        return {"id": f"{self.noun}-{number}", **self.start}


Parts = tuple[Input | Group | Repeat, ...]


def control_name(location: Location) -> str:
    return "-".join(map(str, location))


def inner_model(model: Model, key: str) -> Model:
    """The model that the field `key` holds, be it optional or in a list."""
    annotation = model.model_fields[key].annotation
    return next(
        candidate
        for candidate in (annotation, *get_args(annotation))
        if isinstance(candidate, type) and issubclass(candidate, BaseModel)
    )


def keys_of(parts: Parts) -> list[str]:
    """The fields of one object that these parts edit."""
    return [
        key
        for part in parts
        for key in (keys_of(part.parts) if isinstance(part, Group) and not part.key else [part.key])
    ]
