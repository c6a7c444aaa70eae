"""A table with its documentation. Every format, and the codebook, is written from this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

Cell = str | int | float | None


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    kind: Literal["text", "number"] = "text"
    codes: Mapping[int, str] = field(default_factory=dict)
    """What each number stands for, where the numbers are codes."""
    is_private: bool = False
    """Free text, a date or an id: the public bundle leaves it out."""


MODE = Column("mode", "live, pilot or simulated")


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    """`None` is a missing value."""

    def with_header(self) -> Iterator[Sequence[Cell]]:
        yield [column.name for column in self.columns]
        yield from self.rows

    def marked(self, mode: str) -> "Table":
        """With a last column that says whose data this is, wherever a row ends up."""
        return replace(self, columns=[*self.columns, MODE], rows=[(*r, mode) for r in self.rows])
