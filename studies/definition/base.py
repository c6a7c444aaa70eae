"""The field types and errors that every part of a definition shares."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from jobs.errors import UserError

MAX_TEXT = 50_000
MAX_PROBLEMS_SHOWN = 20

Location = tuple[str | int, ...]


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _identifier(value: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", value):
        raise ValueError("use 1 to 40 letters, digits, hyphens or underscores")
    return value


def _storable(value: str) -> str:
    if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f]", value):
        raise ValueError("remove the control characters")
    return value.replace("\r\n", "\n").strip()


def _one_line(value: str) -> str:
    return " ".join(_storable(value).split())


def _filled(value: str) -> str:
    if not value:
        raise ValueError("this cannot be empty")
    return value


AnyCase = BeforeValidator(_lower)
Filled = AfterValidator(_filled)
Id = Annotated[str, AnyCase, AfterValidator(_identifier)]
Line = Annotated[str, Field(max_length=1000), AfterValidator(_one_line)]
Markdown = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_storable)]


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


@dataclass(frozen=True)
class Problem:
    """Something wrong with a definition, and where: ("tasks", 0, "title") is a `location`."""

    location: Location
    message: str
    line: int | None = None

    @property
    def field(self) -> str:
        """The location as people read it, counting from one: `tasks[1].title`."""
        parts = (f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in self.location)
        return "".join(parts).removeprefix(".")

    def __str__(self) -> str:
        parts = [f"line {self.line}" if self.line else "", self.field, self.message]
        return ": ".join(part for part in parts if part)


class DefinitionError(UserError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        lines = [str(problem) for problem in self.problems[:MAX_PROBLEMS_SHOWN]]
        if len(self.problems) > MAX_PROBLEMS_SHOWN:
            lines.append(f"and {len(self.problems) - MAX_PROBLEMS_SHOWN} more")
        super().__init__("The study's definition needs correcting:\n  " + "\n  ".join(lines))


def unique_ids(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    seen = set()
    for part in parts:
        if part.id in seen:
            raise ValueError(f"the id “{part.id}” is used twice")
        seen.add(part.id)
    return parts


UniqueIds = AfterValidator(unique_ids)
