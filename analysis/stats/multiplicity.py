"""Adjustments for a family of tests. An untestable one stays None and is not counted."""

from collections.abc import Sequence

PValues = Sequence[float | None]


def holm(ps: PValues) -> list[float | None]:
    """Holm (1979): holds the chance of any false finding in the family."""
    adjusted: list[float | None] = [None] * len(ps)
    ordered = _ascending(ps)
    highest = 0.0
    for rank, (p, position) in enumerate(ordered):
        adjusted[position] = highest = max(highest, min(1.0, p * (len(ordered) - rank)))
    return adjusted


def benjamini_hochberg(ps: PValues) -> list[float | None]:
    """Benjamini and Hochberg (1995): holds the expected share of false findings."""
    adjusted: list[float | None] = [None] * len(ps)
    ordered = _ascending(ps)
    lowest = 1.0
    for rank, (p, position) in reversed(list(enumerate(ordered, start=1))):
        adjusted[position] = lowest = min(lowest, p * len(ordered) / rank)
    return adjusted


def _ascending(ps: PValues) -> list[tuple[float, int]]:
    return sorted((p, position) for position, p in enumerate(ps) if p is not None)
