"""A page as data: all that was served, and enough to show it again without searching."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer

from search.state import SearchState, Tick, View

# States and ticks are stored in the compact form that they have in a URL.
_State = Annotated[
    SearchState,
    BeforeValidator(lambda value: SearchState.parse(value) if isinstance(value, str) else value),
    PlainSerializer(SearchState.query_string),
]
_Tick = Annotated[
    Tick,
    BeforeValidator(lambda value: Tick.parse(value) if isinstance(value, str) else value),
    PlainSerializer(lambda tick: tick.code),
]

ReasonKind = Literal[
    # What gives a paper its place, whatever its score.
    "id", "title", "name", "rare", "held",
    # The parts of a score.
    "words", "related", "likeness", "keyword", "topic", "author", "mixture", "neighbours",
    "service",
]  # fmt: skip


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Reason(_Part):
    """One part of a result's score: the words, topic or tick behind it, and its share in %."""

    kind: ReasonKind
    values: tuple[str, ...] = ()
    share: int = 0


class Hit(_Part):
    """A paper on a page. `rank` counts from 1 across pages; it is 0 outside the ranked list."""

    paper: str
    rank: int = 0
    topic: int | None = None
    reasons: tuple[Reason, ...] = ()


class TopicGroup(_Part):
    """A topic on a page, with what is listed under it."""

    topic: int
    keywords: tuple[str, ...] = ()
    hits: tuple[Hit, ...] = ()
    related: tuple[int, ...] = ()
    share: int = 0
    has_more: bool = False


class Area(_Part):
    """A broad area of the collection, and the topics that it opens into."""

    area: int
    topics: tuple[int, ...]


class Person(_Part):
    key: str
    papers: int = 0
    topics: tuple[int, ...] = ()


class Notice(_Part):
    """Something that the searcher is told about their request."""

    kind: Literal[
        "unknown-word",
        "phrase-relaxed",
        "operators-ignored",
        "unused-word",
        "query-too-long",
        "too-many-ticks",
        "not-found",
    ]
    text: str = ""
    suggestion: str = ""


class Page(_Part):
    view: View | Literal["start"]
    state: _State
    feedback: tuple[_Tick, ...] = ()
    """The ticks that shaped this ranking. A change in them is a round of feedback."""
    hits: tuple[Hit, ...] = ()
    groups: tuple[TopicGroup, ...] = ()
    areas: tuple[Area, ...] = ()
    people: tuple[Person, ...] = ()
    namesakes: tuple[Person, ...] = ()
    """Authors whom the query or the name asked for may mean."""
    total: int = 0
    is_counted: bool = True
    """False where `total` is only a lower bound."""
    terms: tuple[int, ...] = ()
    """The index's terms to highlight."""
    notices: tuple[Notice, ...] = ()
    failure: str = ""
    """Why an outside service gave no results: for the log, never for the searcher."""
    skipped: tuple[str, ...] = ()
    """Ids from an outside service that the collection does not hold."""

    @property
    def shown(self) -> tuple[Hit, ...]:
        """Every paper on the page: the list first, then those under topics."""
        return (*self.hits, *(hit for group in self.groups for hit in group.hits))

    @property
    def topics(self) -> tuple[int, ...]:
        return tuple(group.topic for group in self.groups)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls.model_validate(data)
