"""Wilcoxon's signed-rank and rank-sum tests, exact with ties. Positive means that x is higher."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.stats.counting import EXACT_LIMIT, regrouping_null, sign_flip_null
from analysis.stats.ranks import Floats, doubled_ranks, noise_of

Groups = Sequence[tuple[Floats, Floats]]
"""The two samples of each stratum."""


@dataclass(frozen=True)
class RankTest:
    statistic: float | None
    p: float | None
    p_greater: float | None
    p_less: float | None
    rank_biserial: float | None
    exact: bool


UNTESTABLE = RankTest(None, None, None, None, None, exact=False)


def signed_rank(x: Floats, y: Floats, zeros: Literal["pratt", "wilcoxon"] = "pratt") -> RankTest:
    """The statistic is W+. Pratt (1959) ranks the zero differences, then drops their ranks."""
    if not len(x):
        return UNTESTABLE

    noise = noise_of(x, y)
    differences = x - y
    differences[np.abs(differences) <= noise] = 0
    if zeros == "wilcoxon":
        differences = differences[differences != 0]
    ranks = doubled_ranks(np.abs(differences), noise)
    scores = ranks[differences != 0]
    plus, total = int(ranks[differences > 0].sum()), int(scores.sum())

    exact = len(x) <= EXACT_LIMIT
    if exact:
        tails = _exact_tails(sign_flip_null(scores.tolist()), plus, total / 2)
    else:
        tails = _normal_tails(plus - total / 2, float(np.square(scores / 2).sum()))
    return RankTest(plus / 2, *tails, (2 * plus - total) / total if total else None, exact)


def rank_sum(groups: Groups, noise: float | None = None) -> RankTest:
    """The statistic is U, summed over strata: the pairs within a stratum that x wins.

    Strata are not weighted, so that the test, the rank-biserial correlation and the
    Hodges-Lehmann shift all speak of the same pairs. Pass `noise` when the samples are themselves
    differences, whose noise is that of the original values.
    """
    groups = [(x, y) for x, y in groups if len(x) and len(y)]
    if not groups:
        return UNTESTABLE
    if noise is None:
        noise = noise_of(*(sample for group in groups for sample in group))

    strata = [(doubled_ranks(np.concatenate(group), noise), len(group[0])) for group in groups]
    pairs = sum(len(x) * len(y) for x, y in groups)
    observed = sum(int(ranks[:m].sum()) for ranks, m in strata)
    expected = sum(m * (len(ranks) + 1) for ranks, m in strata)

    exact = sum(len(ranks) for ranks, _ in strata) <= EXACT_LIMIT
    if exact:
        ordered = tuple((tuple(sorted(ranks.tolist())), m) for ranks, m in strata)
        least = sum(sum(scores[:m]) for scores, m in ordered)
        tails = _exact_tails(regrouping_null(ordered), observed - least, expected - least)
    else:
        variance = sum(m * (len(r) - m) / (len(r) - 1) * float(r.var()) for r, m in strata)
        tails = _normal_tails(observed - expected, variance)
    lead = observed - expected
    return RankTest((pairs + lead) / 2, *tails, lead / pairs, exact)


def count_zeros(x: Floats, y: Floats) -> int:
    return int(np.count_nonzero(np.abs(x - y) <= noise_of(x, y)))


def _exact_tails(chances: Floats, observed: int, centre: float) -> tuple[float, float, float]:
    """Two-sided, upper and lower p. Two-sided is P(|T - E T| >= |t - E T|), as in R's coin."""
    distance = abs(observed - centre)
    greater, less = chances[observed:].sum(), chances[: observed + 1].sum()
    below = chances[: max(0, round(centre - distance) + 1)].sum()
    both = below + chances[round(centre + distance) :].sum() if distance else 1.0
    return min(1.0, float(both)), min(1.0, float(greater)), min(1.0, float(less))


def _normal_tails(lead: float, variance: float) -> tuple[float, float, float]:
    if not variance:
        return 1.0, 1.0, 1.0
    scaled = lead / math.sqrt(2 * variance)
    return math.erfc(abs(scaled)), math.erfc(scaled) / 2, math.erfc(-scaled) / 2
