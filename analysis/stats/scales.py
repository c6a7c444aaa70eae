"""What is said of a questionnaire's scale: its reliability and, for SUS, its grade."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.stats.ranks import noise_of

SUS_AVERAGE = 68.0
SUS_GRADES = (
    (84.1, "A+"),
    (80.8, "A"),
    (78.9, "A-"),
    (77.2, "B+"),
    (74.1, "B"),
    (72.6, "B-"),
    (71.1, "C+"),
    (65.0, "C"),
    (62.7, "C-"),
    (51.7, "D"),
)
NEGATIVE_ALPHA = (
    "Alpha is negative because the items disagree more than they agree. Check that every "
    "negatively worded item is marked as reversed; otherwise the items do not form one scale."
)


@dataclass(frozen=True)
class Reliability:
    alpha: float | None
    n_complete: int
    note: str = ""


def cronbach_alpha(rows: ArrayLike) -> Reliability:
    """Raw alpha of respondents by items, with reversed items already turned round.

    Missing answers are None or NaN, and a row that has one is dropped.
    """
    answers = np.array(rows, dtype=float, ndmin=2)
    answers = answers[~np.isnan(answers).any(axis=1)] if answers.size else answers[:0]
    n, items = answers.shape
    if n < 2 or items < 2:
        return Reliability(None, n, "Alpha needs two items and two complete sets of answers.")

    totals = answers.sum(axis=1)
    if np.ptp(totals) <= noise_of(totals):
        return Reliability(None, n, "Alpha is undefined because everyone has the same total.")
    alpha = float(items / (items - 1) * (1 - answers.var(axis=0).sum() / totals.var()))
    return Reliability(alpha, n, NEGATIVE_ALPHA if alpha < 0 else "")


def sus_grade(mean_score: float) -> str:
    """The grade on Sauro and Lewis's (2016) curved scale, which is stated to one decimal."""
    return next((grade for start, grade in SUS_GRADES if round(mean_score, 1) >= start), "F")
