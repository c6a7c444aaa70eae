"""How well graders agree. Rows are answers, columns are graders, and None is no mark."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

Rows = Sequence[Sequence[int | None]]


def weighted_kappa(rows: Rows, categories: Sequence[int], power: int = 2) -> float | None:
    """Cohen's (1968) kappa of two graders, with linear (1) or quadratic (2) weights."""
    observed = np.zeros((len(categories), len(categories)))
    for first, second in rows:
        if first is not None and second is not None:
            observed[categories.index(first), categories.index(second)] += 1

    distances = np.abs(np.subtract.outer(categories, categories)) ** power
    by_chance = (np.outer(observed.sum(axis=1), observed.sum(axis=0)) * distances).sum()
    if not by_chance:
        return None
    return float(1 - (observed * distances).sum() * observed.sum() / by_chance)


def krippendorff_alpha(
    rows: Rows, categories: Sequence[int], level: Literal["ordinal", "interval", "nominal"]
) -> float | None:
    """Krippendorff's (2011) alpha, over the answers that have at least two marks."""
    counts = np.array([[row.count(mark) for mark in categories] for row in rows], dtype=float)
    counts = counts.reshape(-1, len(categories))
    counts = counts[counts.sum(axis=1) > 1]
    # Its diagonal is too large, but agreement is at distance zero and adds nothing.
    coincidences = counts.T @ (counts / (counts.sum(axis=1, keepdims=True) - 1))
    totals = counts.sum(axis=0)

    places = totals.cumsum() - totals / 2 if level == "ordinal" else np.array(categories)
    gaps = np.subtract.outer(places, places)
    distances = gaps != 0 if level == "nominal" else gaps**2
    by_chance = (np.outer(totals, totals) * distances).sum()
    if not by_chance:
        return None
    return float(1 - (coincidences * distances).sum() * (totals.sum() - 1) / by_chance)
