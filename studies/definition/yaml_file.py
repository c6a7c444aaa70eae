"""A definition from and to its YAML file."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from search.readers.sources import Source
from studies.definition.base import DefinitionError, Problem
from studies.definition.checks import problems
from studies.definition.schema import Definition
from studies.definition.yaml_reader import read_yaml

MAX_BYTES = 2_000_000

_MESSAGES = {
    "missing": "this field is required",
    "extra_forbidden": "there is no such field; check its spelling and indentation",
    "model_type": "expected fields, as indented “name: value” lines",
    "dict_type": "expected indented “name: value” lines",
    "tuple_type": "expected a list: [a, b], or lines that start with “- ”",
    "string_type": "expected text; put quotes around text that holds “: ” or starts with “[”",
    "float_parsing": "expected a number, such as 15 or 2.5 (with a point, and no unit)",
    "int_parsing": "expected a whole number, without separators",
    "bool_parsing": "expected true or false",
}


def decode(content: bytes) -> str:
    """The text of a file, in any encoding that a file of papers may have."""
    _check_size(len(content))
    return "".join(Source("The study's file", io.BytesIO(content), content).lines())


def parse(
    text: str, *, complete: bool = True, also: Callable[[Definition], list[Problem]] | None = None
) -> Definition:
    """Read YAML, or raise a `DefinitionError` that names each field and line at fault.

    With `complete=False`, a draft whose fields do not yet fit together is accepted. `also`
    finds further problems, which get their lines too.
    """
    _check_size(len(text))
    document = read_yaml(text)
    if not isinstance(document.data, dict):
        message = "this is not a study; `berrypick study example` prints one to start from"
        raise DefinitionError([Problem((), message)])

    try:
        definition = from_data(document.data)
        found = problems(definition) if complete else []
        found += also(definition) if also else []
    except DefinitionError as error:
        found = error.problems
    if found:
        raise DefinitionError(replace(p, line=document.line_of(p.location)) for p in found)
    return definition


def from_data(data: Any) -> Definition:
    """Validate each field of plain data, such as an edited `Definition.as_data()`."""
    try:
        return Definition.model_validate(data)
    except ValidationError as error:
        details = error.errors(include_url=False)
        # pydantic also calls a list too short when the entries that it has are invalid.
        holders = {d["loc"][:length] for d in details for length in range(len(d["loc"]))}
        raise DefinitionError(
            Problem(d["loc"], _MESSAGES.get(d["type"]) or d["msg"].removeprefix("Value error, "))
            for d in details
            if d["type"] != "too_short" or d["loc"] not in holders
        ) from None


def dump(definition: Definition) -> str:
    """YAML that `parse` reads back as an equal definition. Defaults are left out."""
    yaml = YAML(pure=True)
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 2**20

    data = definition.model_dump(mode="json", exclude_defaults=True)
    for system, entry in zip(definition.systems, data.get("systems", []), strict=True):
        entry["search"] = {"kind": system.search.kind} | entry.get("search", {})

    stream = io.StringIO()
    yaml.dump(_styled(data), stream)
    return stream.getvalue()


def _styled(value: Any) -> Any:
    if isinstance(value, dict):
        return {_styled(key): _styled(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_styled(entry) for entry in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and not value.isprintable():
        is_prose = value.replace("\n", "").isprintable()
        return LiteralScalarString(value) if is_prose else DoubleQuotedScalarString(value)
    return value


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        message = f"the file is larger than the limit of {MAX_BYTES // 1_000_000} MB"
        raise DefinitionError([Problem((), message)])
