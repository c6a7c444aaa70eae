"""Questionnaires and their scoring."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from studies.definition.base import AnyCase, Filled, Id, Line, Markdown, Part, UniqueIds

MAX_POINTS = 21

Answers = Mapping[str, float | None]


class Scale(Part):
    """The points of a Likert item."""

    min: int = Field(default=1, ge=-1000, le=1000)
    max: int = Field(default=5, ge=-1000, le=1000)
    step: int = Field(default=1, ge=1)
    labels: tuple[Line, ...] = Field(
        default=("Strongly disagree", "Strongly agree"),
        description="Two labels for the ends, or one for every point.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 2 <= len(self.points) <= MAX_POINTS or self.points[-1] != self.max:
            raise ValueError(f"a scale goes from min to max in 2 to {MAX_POINTS} equal steps")
        if len(self.labels) not in (2, len(self.points)):
            raise ValueError(f"give 2 labels, for the ends, or all {len(self.points)}")
        return self

    @property
    def points(self) -> range:
        return range(self.min, self.max + 1, self.step)


class Item(Part):
    id: Id
    text: Annotated[Line, Filled]
    kind: Annotated[Literal["likert", "choice", "number", "text"], AnyCase] = "likert"
    required: bool = True
    scale: Scale | None = Field(
        default=None, description="Likert: replaces the questionnaire's scale."
    )
    options: tuple[Annotated[Line, Filled], ...] = Field(default=(), max_length=300)
    min: float | None = Field(default=None, description="Number: the lowest answer accepted.")
    max: float | None = Field(default=None, description="Number: the highest answer accepted.")
    reversed: bool = Field(default=False, description="Likert: mirror the answer before scoring.")
    subscale: Id | None = None
    expect: Line | None = Field(
        default=None,
        description="Makes this an attention check, passed by this answer and never scored.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.kind == "choice" and len(set(self.options)) < max(2, len(self.options)):
            raise ValueError("a choice needs at least two options, all different")
        if self.kind != "choice" and self.options:
            raise ValueError("only an item of kind “choice” has options")
        if self.kind != "likert" and (self.scale or self.reversed or self.subscale):
            raise ValueError("only an item of kind “likert” has a scale, a subscale or is reversed")
        if self.kind != "number" and (self.min, self.max) != (None, None):
            raise ValueError("only an item of kind “number” has a min and a max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("likert", "number")

    @property
    def is_scored(self) -> bool:
        return self.kind == "likert" and self.expect is None

    def passes(self, number: float | None, text: str) -> bool:
        """Whether an answer passes this attention check. No answer fails it."""
        if self.expect is None:
            return True
        if self.is_numeric:
            return number == float(self.expect)
        return text.strip().casefold() == self.expect.casefold()


class Questionnaire(Part):
    id: Id
    title: Annotated[Line, Filled] = Field(description="The heading that participants see.")
    name: Line = Field(default="", description="What reports call it. Default: the title.")
    text: Markdown = ""
    citation: Line = ""
    scale: Scale = Scale()
    scoring: Annotated[Literal["mean", "sum", "percent", "none"], AnyCase] = Field(
        default="mean", description="“percent” maps the mean onto 0 to 100, as SUS does."
    )
    higher_is_better: bool = True
    items: Annotated[tuple[Item, ...], UniqueIds] = Field(min_length=1, max_length=200)

    @model_validator(mode="after")
    def _check_expected_answers(self) -> Self:
        for item in self.items:
            if item.expect is not None and not self._can_be_answered(item, item.expect):
                raise ValueError(f"item “{item.id}” expects an answer that cannot be given")
        return self

    def _can_be_answered(self, item: Item, answer: str) -> bool:
        if item.kind == "likert":
            return answer in map(str, self.scale_of(item).points)
        if item.kind == "number":
            return answer.removeprefix("-").replace(".", "", 1).isdecimal()
        return item.kind == "text" or answer in item.options

    @property
    def label(self) -> str:
        return self.name or self.title

    def item(self, item_id: str) -> Item:
        return {item.id: item for item in self.items}[item_id]

    def scale_of(self, item: Item) -> Scale:
        return item.scale or self.scale

    def scored_items(self, subscale: str | None = None) -> list[Item]:
        if self.scoring == "none":
            return []
        return [i for i in self.items if i.is_scored and subscale in (None, i.subscale)]

    @property
    def subscales(self) -> list[str]:
        return list(dict.fromkeys(i.subscale for i in self.scored_items() if i.subscale))

    def keyed(self, item: Item, answer: float) -> float:
        """The answer as it counts towards a score: mirrored if the item is reversed."""
        scale = self.scale_of(item)
        return scale.min + scale.max - answer if item.reversed else answer

    def score(self, answers: Answers, subscale: str | None = None) -> float | None:
        """The total or a subscale's score; None unless every item that counts was answered.

        The arithmetic is exact, so equal scores are equal floats and stay ties.
        """
        values = []
        for item in self.scored_items(subscale):
            answer = answers.get(item.id)
            if answer is None:
                return None
            value = Fraction(self.keyed(item, answer))
            if self.scoring == "percent":
                scale = self.scale_of(item)
                value = 100 * (value - scale.min) / (scale.max - scale.min)
            values.append(value)

        if not values:
            return None
        return float(sum(values) / (1 if self.scoring == "sum" else len(values)))
