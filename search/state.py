"""Everything a searcher has asked for so far, to and from a query string."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self, cast, get_args
from urllib.parse import parse_qsl, urlencode

MAX_QUERY_LENGTH = 10_000
MAX_TICKS = 100
MAX_PAGE = 1_000
MAX_COUNT = 50

View = Literal["results", "paper", "author", "overview", "topic", "map", "areas", "people", "saved"]
TickKind = Literal["keyword", "paper", "author", "topic"]

_LETTERS: dict[TickKind, str] = {"keyword": "w", "paper": "p", "author": "a", "topic": "t"}
_KINDS = {letter: kind for kind, letter in _LETTERS.items()}


class Tick(NamedTuple):
    """A word, paper id, author's key or topic number marked more (or less) like this."""

    kind: TickKind
    value: str
    more: bool = True

    @property
    def code(self) -> str:
        return f"{'' if self.more else '-'}{_LETTERS[self.kind]}:{self.value}"

    @classmethod
    def parse(cls, code: str) -> Self | None:
        letter, _, value = code.removeprefix("-").partition(":")
        if letter not in _KINDS or not value:
            return None
        return cls(_KINDS[letter], value, not code.startswith("-"))


@dataclass(frozen=True)
class SearchState:
    query: str = ""
    ticks: tuple[Tick, ...] = ()
    page: int = 1
    view: View = "results"
    item: str = ""
    """The paper id, author's key or topic number that the view is about."""
    held: int | None = None
    """The rank at which the paper ticked last stays, so that it does not vanish as it is ticked."""

    year_from: int | None = None
    year_to: int | None = None
    category: str = ""

    # The thesis's engine works in rounds, and lets the searcher size its page.
    applied: tuple[Tick, ...] = ()
    """The ticks as they stood when the searcher last chose to go on."""
    topic_count: int | None = None
    keyword_count: int | None = None
    expanded: tuple[str, ...] = ()
    """One entry for each press of a "more" button."""

    @classmethod
    def parse(cls, params: Any) -> Self:
        """Read a query string, a Django `QueryDict` or a dictionary; ignore what is malformed.

        `untick` and `go` are actions: they change the state but are never part of it.
        """
        values = _lists(params)
        last = {name: entries[-1] for name, entries in values.items() if entries}
        ticks = _ticks(values.get("tick", []), without=values.get("untick", []))
        going_on = "go" in last
        view = last.get("view")
        return cls(
            query=" ".join(last.get("q", "").split()),
            ticks=ticks,
            page=_number(last.get("page"), MAX_PAGE) or 1,
            view=cast(View, view) if view in get_args(View) and not going_on else "results",
            item="" if going_on else last.get("item", ""),
            held=_number(last.get("at"), MAX_TICKS),
            year_from=_number(last.get("from"), 9999),
            year_to=_number(last.get("to"), 9999),
            category=last.get("category", "").strip(),
            applied=ticks if going_on else _ticks(values.get("used", [])),
            topic_count=_number(last.get("groups"), MAX_COUNT),
            keyword_count=_number(last.get("words"), MAX_COUNT),
            expanded=() if going_on else tuple(values.get("more", [])[:MAX_TICKS]),
        )

    @property
    def is_filtered(self) -> bool:
        return bool(self.year_from or self.year_to or self.category)

    def pairs(self) -> list[tuple[str, str]]:
        """The parameters that differ from their defaults, in one fixed order."""
        pairs = [
            ("q", self.query),
            *(("tick", tick.code) for tick in self.ticks),
            *(("used", tick.code) for tick in self.applied),
            ("at", self.held),
            ("from", self.year_from),
            ("to", self.year_to),
            ("category", self.category),
            ("groups", self.topic_count),
            ("words", self.keyword_count),
            *(("more", entry) for entry in self.expanded),
            ("page", self.page if self.page > 1 else None),
            ("view", self.view if self.view != "results" else None),
            ("item", self.item),
        ]
        return [(name, str(value)) for name, value in pairs if value]

    def query_string(self) -> str:
        return urlencode(self.pairs(), safe=":")

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def ticked(self, *ticks: Tick) -> Self:
        """This state with further ticks, each replacing any earlier mark on the same thing."""
        return self.but(
            ticks=_ticks(tick.code for tick in (*self.ticks, *ticks)), page=1, held=None
        )


def _lists(params: Any) -> dict[str, list[str]]:
    if isinstance(params, str):
        pairs = parse_qsl(params.removeprefix("?"), keep_blank_values=True)
    elif hasattr(params, "lists"):
        pairs = [(name, value) for name, entries in params.lists() for value in entries]
    else:
        pairs = [
            (name, str(value))
            for name, entries in params.items()
            for value in (entries if isinstance(entries, list | tuple) else [entries])
        ]

    values: dict[str, list[str]] = {}
    for name, value in pairs:
        # PostgreSQL cannot store a NUL, and states are logged.
        values.setdefault(name, []).append(value.replace("\0", " "))
    return values


def _ticks(codes: Iterable[str], without: Iterable[str] = ()) -> tuple[Tick, ...]:
    ticks = {tick[:2]: tick for tick in map(Tick.parse, codes) if tick}
    removed = {tick[:2] for tick in map(Tick.parse, without) if tick}
    return tuple(tick for key, tick in ticks.items() if key not in removed)


def _number(text: str | None, limit: int) -> int | None:
    text = (text or "").strip()
    if not text.isdecimal() or len(text) > 9:
        return None
    return min(int(text), limit) or None
