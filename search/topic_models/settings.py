"""What a researcher can choose about training, and defaults that follow the collection's size."""

import math
import re
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from jobs.errors import UserError
from lda.text.stemming import Normalization
from lda.text.tokens import split_words

MAX_TOPICS = 2000
MAX_LISTED_WORDS = 50_000
MAX_COMPARED = 12

PRESETS: dict[str, dict[str, Any]] = {"thesis": {"topics": 200, "alpha": 0.1, "beta": 0.001}}

# Below this many papers, word counts say nothing about which words are informative.
_TINY = 50


class TrainingSettings(BaseModel):
    """None means "suit the collection". Giving alpha or beta fixes both priors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: Literal["lda", "ctm", "pam", "author-topic"] = "lda"
    topics: int | None = Field(default=None, ge=2, le=MAX_TOPICS)
    super_topics: int | None = Field(default=None, ge=2, le=100)
    sweeps: int | None = Field(default=None, ge=1, le=100_000)
    seed: int = Field(default=1, ge=0, lt=2**32)
    threads: int | None = Field(default=None, ge=1, le=256)
    alpha: float | None = Field(default=None, ge=1e-6, le=1000)
    beta: float | None = Field(default=None, ge=1e-6, le=1000)

    normalization: Normalization = "stem"
    min_papers: int | None = Field(default=None, ge=1)
    max_share: float | None = Field(default=None, gt=0, le=1)
    stop_words: tuple[str, ...] = Field(default=(), max_length=MAX_LISTED_WORDS)
    keep_words: tuple[str, ...] = Field(
        default=("algorithm", "network"), max_length=MAX_LISTED_WORDS
    )

    @field_validator("stop_words", "keep_words", mode="before")
    @classmethod
    def _split_list(cls, words: Any) -> Any:
        return tuple(dict.fromkeys(split_words(words))) if isinstance(words, str) else words

    @model_validator(mode="after")
    def _fit_the_model(self) -> Self:
        if self.super_topics and self.model != "pam":
            raise ValueError("only the model pam has super-topics")
        if (self.alpha or self.beta) and self.model in ("ctm", "pam"):
            raise ValueError(f"the model {self.model} learns its priors, so they cannot be fixed")
        return self

    @classmethod
    def from_choices(cls, preset: str | None = None, **choices: Any) -> Self:
        """Settings from a command or form, where None means "not given"."""
        given = {name: value for name, value in choices.items() if value is not None}
        try:
            return cls(**(PRESETS[preset] if preset else {}) | given)
        except ValidationError as error:
            problem = error.errors()[0]
            name = "".join(f" {part}".replace("_", "-") for part in problem["loc"][:1])
            message = problem["msg"].removeprefix("Value error, ").replace("Input", "it")
            raise UserError(f"Cannot train with that{name or ' choice'}: {message}.") from error

    @classmethod
    def for_each_count(cls, topics: str, **choices: Any) -> list[Self]:
        """Settings for each number in "20, 50, 100", or for the default if there is none."""
        counts: Sequence[int | None] = _topic_counts(topics) or (None,)
        return [cls.from_choices(topics=count, **choices) for count in counts]

    def for_size(self, n_papers: int) -> Self:
        """The same settings with every default filled in."""
        topics = self.topics or min(max(round(math.sqrt(n_papers)), 2), 200)
        defaults = {
            "topics": topics,
            "super_topics": max(round(math.sqrt(topics)), 2) if self.model == "pam" else None,
            "sweeps": 1000 if n_papers < 20_000 else 500 if n_papers < 250_000 else 250,
            "min_papers": _default_min_papers(n_papers),
            "max_share": 1.0 if n_papers < _TINY else 0.5,
        }
        return self.model_copy(
            update={name: value for name, value in defaults.items() if getattr(self, name) is None}
        )


def _default_min_papers(n_papers: int) -> int:
    if n_papers < _TINY:
        return 1
    return 2 if n_papers < 10_000 else max(5, n_papers // 50_000)


def _topic_counts(text: str) -> list[int]:
    """The numbers in "50" or "20, 50, 100", each once, in order."""
    parts = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,4}", part) and 2 <= int(part) <= MAX_TOPICS for part in parts):
        raise UserError(
            f"The number of topics is a whole number from 2 to {MAX_TOPICS}, or several of them "
            "with commas between."
        )
    counts = sorted(set(map(int, parts)))
    if len(counts) > MAX_COMPARED:
        raise UserError(f"Compare at most {MAX_COMPARED} numbers of topics at a time.")
    return counts
