"""A system: the settings, index and model that together turn a state into a page."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from jobs.errors import UserError
from search.index.reader import Index
from search.state import Tick
from search.store import Array
from search.systems.settings import SystemSettings
from search.topic_models.reader import Model


@dataclass(frozen=True, eq=False)
class System:
    settings: SystemSettings
    index: Index
    model: Model | None = None
    labels: Sequence[str] = ()
    """The topics' labels, where they are not the model's own."""
    hidden: Collection[int] = frozenset()

    def __post_init__(self) -> None:
        if self.settings.needs_model and self.model is None:
            raise UserError(f"The system “{self.settings.kind}” needs a topic model. Train one.")

    @property
    def topic_model(self) -> Model:
        assert self.model is not None, "only systems that show topics ask for the model"
        return self.model

    @property
    def explores(self) -> bool:
        """Whether topics have pages of their own, and organise papers' and authors' pages."""
        return self.settings.kind == "topics"

    @property
    def browses(self) -> bool:
        return self.explores and self.settings.browsing

    @cached_property
    def visible(self) -> Array:
        """For each topic, whether searchers may see it."""
        visible = np.ones(self.topic_model.n_topics, bool)
        visible[list(self.hidden)] = False
        return visible

    @cached_property
    def focus(self) -> Array:
        """Near 1 for a topic that a few papers are about, lower for one spread thinly over all,
        such as "method, result, problem", and 0 for a hidden one."""
        model = self.topic_model
        spread = model.mean_root**2 / np.maximum(model.shares, 1e-12)
        return np.maximum(1 - spread, 0.01) * self.visible

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=self.settings.model_copy(update=changes))

    def label(self, topic: int) -> str:
        return (self.labels or self.topic_model.labels)[topic]

    def short_label(self, topic: int) -> str:
        """Enough of a label such as "web, Twitter, social media" to tell the topic by."""
        parts = self.label(topic).split(", ")
        return parts[0] if len(parts[0]) >= 10 else ", ".join(parts[:2])

    def find_topic(self, text: str) -> int | None:
        is_number = text.isascii() and text.isdecimal() and len(text) < 6 and text == str(int(text))
        if is_number and int(text) < len(self.visible) and self.visible[int(text)]:
            return int(text)
        return None

    def holds(self, paper: str) -> bool:
        """Whether a paper has this very id: logs and judgments know no other spelling of it."""
        doc = self.index.find_id(paper)
        return doc is not None and self.index.ids[doc] == paper

    def usable(self, ticks: Iterable[Tick]) -> tuple[Tick, ...]:
        """The ticks that this system offers, on things that exist. A URL can hold any others."""
        kinds, takes_less = self.settings.tick_kinds, self.settings.takes_less
        offered = (tick for tick in ticks if tick.kind in kinds and (tick.more or takes_less))
        return tuple(filter(self._exists, offered))

    def _exists(self, tick: Tick) -> bool:
        if tick.kind == "paper":
            return self.holds(tick.value)
        if tick.kind == "author":
            return self.index.authors.by_key(tick.value) is not None
        if tick.kind == "topic":
            return self.find_topic(tick.value) is not None
        terms = self.index.vocabulary.analyze(tick.value[:200])
        return len(tick.value) <= 200 and min(terms, default=-1) >= 0
