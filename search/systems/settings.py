"""What a study may choose about a system."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, model_validator

from search.state import MAX_COUNT, TickKind

Kind = Literal["topics", "topics-classic", "keyword", "keyword-newest", "outside"]
Feedback = Literal["keywords", "papers", "authors", "topics"]

BUILT_IN_KINDS: tuple[Kind, ...] = ("topics", "topics-classic", "keyword", "keyword-newest")

_TICK_KINDS: dict[Kind, tuple[TickKind, ...]] = {
    "topics": ("keyword", "paper", "author", "topic"),
    "topics-classic": ("keyword", "paper"),
    "outside": ("paper", "author"),
}


class SystemSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind = "topics"
    explanations: bool = Field(default=True, description="Say why each result is there.")
    feedback: tuple[Feedback, ...] = Field(
        default=("keywords", "papers", "authors", "topics"), description="What searchers can tick."
    )
    less_like_this: bool = Field(
        default=True, description="Offer “less like this” beside each tick."
    )
    browsing: bool = Field(
        default=True, description="Offer the map, the areas and “who works on this”."
    )
    similar_papers: bool = Field(default=True, description="List similar papers on a paper's page.")
    page_size: int = Field(default=10, ge=1, le=100, description="Results on a page.")
    topics_shown: int = Field(default=5, ge=1, le=MAX_COUNT, description="Topics on a page.")
    keywords_per_topic: int = Field(
        default=6, ge=1, le=MAX_COUNT, description="Keywords under a topic."
    )
    papers_per_topic: int = Field(default=2, ge=1, le=20, description="Papers under a topic.")

    url: str = Field(default="", max_length=2000, description="The address of an outside service.")
    timeout: float = Field(default=5.0, gt=0, le=30, description="Seconds to wait for the service.")
    service_feedback: bool = Field(
        default=False, description="The outside service understands ticks."
    )

    @model_validator(mode="after")
    def _check_url(self) -> Self:
        if self.kind != "outside":
            if self.url:
                raise ValueError("only a system of kind “outside” has a url")
            return self

        address = urlsplit(self.url)
        if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
            raise ValueError("an outside system needs a url that starts with http:// or https://")
        if address.username is not None:
            raise ValueError("the url must not hold a user name or password")
        return self

    @property
    def needs_model(self) -> bool:
        return self.kind in ("topics", "topics-classic")

    @property
    def shows_topics(self) -> bool:
        return self.needs_model

    @property
    def has_filters(self) -> bool:
        return self.kind not in ("topics-classic", "outside")

    @property
    def tick_kinds(self) -> tuple[TickKind, ...]:
        """What can be ticked: the feedback that is switched on, and that this kind can use."""
        if self.kind == "outside" and not self.service_feedback:
            return ()
        return tuple(kind for kind in _TICK_KINDS.get(self.kind, ()) if f"{kind}s" in self.feedback)

    @property
    def takes_feedback(self) -> bool:
        return bool(self.tick_kinds)

    @property
    def takes_less(self) -> bool:
        return self.less_like_this and self.takes_feedback and self.kind != "topics-classic"
