"""YAML as plain data that remembers its lines.

Every scalar stays text, for the schema to interpret: YAML's own guesses would turn the answer
`no` into false, the code `0123` into 123 and the paper id `1307.8060` into 1307.806.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from studies.definition.base import DefinitionError, Location, Problem

MAX_DEPTH = 20
MAX_VALUES = 300_000

_NULLS = ("", "~", "null", "Null", "NULL")
_KEYED_BY_USERS = ("judgments",)


class Document:
    """The `data` of one YAML document, and the line on which each part of it starts."""

    def __init__(self, stream: Iterator[Any]) -> None:
        self._stream = stream
        self._lines: dict[Location, int] = {}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._count = 0
        self.data: Any = None

        for event in stream:
            if isinstance(event, events.NodeEvent):
                if self.data is not None:
                    _refuse(event, (), "a file holds one study; remove the “---” above this line")
                self.data = self._value(event, ())

    def line_of(self, location: Location) -> int | None:
        """The line of this location, or of the nearest thing that holds it."""
        while location and location not in self._lines:
            location = location[:-1]
        return self._lines.get(location) if location else None

    def _value(self, event: Any, location: Location) -> Any:
        self._lines.setdefault(location, event.start_mark.line + 1)
        if len(location) > MAX_DEPTH:
            _refuse(event, location[:1], f"nested more than {MAX_DEPTH} levels deep")
        if isinstance(event, events.AliasEvent):
            return self._alias(event, location)

        before = self._count
        self._grow(event, 1)
        value: Any
        if isinstance(event, events.MappingStartEvent):
            value = self._mapping(location)
        elif isinstance(event, events.SequenceStartEvent):
            entries = enumerate(self._children())
            value = [self._value(entry, (*location, index)) for index, entry in entries]
        else:
            self._grow(event, len(event.value) // 20)
            value = None if not event.style and event.value in _NULLS else event.value

        if event.anchor:
            self._anchors[event.anchor] = (value, self._count - before)
        return value

    def _mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, events.ScalarEvent):
                _refuse(event, location, "expected the name of a field")
            key = event.value
            if not location or location[-1] not in _KEYED_BY_USERS:
                key = key.strip().lower().replace("-", "_").replace(" ", "_")
            if key in mapping:
                _refuse(event, (*location, key), "given twice")

            self._lines[(*location, key)] = event.start_mark.line + 1
            mapping[key] = self._value(next(self._stream), (*location, key))
        return {key: value for key, value in mapping.items() if value is not None}

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield event

    def _alias(self, event: Any, location: Location) -> Any:
        if event.anchor not in self._anchors:
            _refuse(event, location, "quote text that starts with “*”")
        value, size = self._anchors[event.anchor]
        self._grow(event, size)
        return value

    def _grow(self, event: Any, size: int) -> None:
        self._count += size
        if self._count > MAX_VALUES:
            _refuse(event, (), f"the file expands to more than {MAX_VALUES:,} values")


def read_yaml(text: str) -> Document:
    try:
        return Document(YAML(typ="safe", pure=True).parse(text))
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        message = (
            f"not valid YAML ({error.problem}). Indent with spaces, start a title or remark "
            "with “#”, and put quotes around text that holds “: ”"
        )
        raise DefinitionError([Problem((), message, mark.line + 1)]) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise DefinitionError([Problem((), "remove the control character", line)]) from None


def _refuse(event: Any, location: Location, message: str) -> NoReturn:
    raise DefinitionError([Problem(location, message, event.start_mark.line + 1)])
