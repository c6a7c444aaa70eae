"""Two of several systems, within subjects, with period and task taken out by a model of the ranks.

A Williams square of three or more systems seldom has a pair in the same two periods both ways
round, so Koch's test has nothing to compare. Instead the pair's values are ranked together
(Conover and Iman, 1981), and each participant's rank difference is regressed on the periods and
tasks involved; the intercept is the effect of the system. Ranking comes before adjusting, since
adjusting first breaks the ties of Likert data in a way that creates false findings.
"""

import math

import numpy as np
from scipy.special import stdtr

from analysis.stats.layout import Layout, basis_beyond, basis_of, nuisance_terms
from analysis.stats.ranks import RELATIVE_NOISE, Floats, doubled_ranks, noise_of, without_noise
from analysis.stats.shifts import TAIL, Shift, turning_point
from analysis.stats.wilcoxon import UNTESTABLE, RankTest


class AdjustedRanks:
    name = "adjusted-ranks"

    def __init__(self, layout: Layout) -> None:
        terms = np.hstack(list(nuisance_terms(layout).values()))
        self.n = len(layout)
        self._nuisance = basis_of(terms[0::2] - terms[1::2])
        contrast = basis_beyond(np.ones((self.n, 1)), self._nuisance)
        self.df = self.n - self._nuisance.shape[1] - 1
        self.is_needed = self._nuisance.shape[1] > 0
        self.is_confounded = contrast.shape[1] == 0
        self.is_testable = not self.is_confounded and self.df > 0
        self._contrast = contrast.ravel() * np.sign(contrast.sum())

    def test(self, x: Floats, y: Floats) -> RankTest:
        if not self.is_testable:
            return UNTESTABLE
        lead, t, p = self._fit(x, y, noise_of(x, y))
        mean_rank_difference = lead / self._contrast.sum() / 2
        correlation = float(np.clip(mean_rank_difference / self.n, -1, 1))
        greater = p / 2 if lead > 0 else 1 - p / 2
        return RankTest(t, p, greater, 1 - greater, correlation, exact=False)

    def shift(self, x: Floats, y: Floats) -> Shift:
        """The shift of x that leaves no effect, and the shifts that the test does not reject."""
        if not self.is_testable:
            return Shift()
        noise = noise_of(x, y) or RELATIVE_NOISE
        pooled = np.concatenate([x, y])
        # Tied values are made identical, so that the search can work below the noise.
        x, y = np.split(np.sort(pooled)[doubled_ranks(pooled, noise) // 2 - 1], 2)
        reach = 2 * float(np.ptp(pooled)) + 1000 * noise

        def edge(side: int, level: float) -> float | None:
            """Moving towards `side`, the last shift at which the test is not beyond `level`."""

            def is_beyond(step: float) -> bool:
                lead, _, p = self._fit(x - side * step, y, 0.0)
                return side * lead < 0 and p <= level

            if not is_beyond(reach):
                return None
            # Searching from zero keeps the interval on the side of it that the test reports.
            lead, _, p = self._fit(x, y, noise)
            span = (-reach, 0.0) if side * lead < 0 and p <= level else (0.0, reach)
            return side * turning_point(is_beyond, *span, noise)

        low, high, left, right = (edge(s, level) for level in (2 * TAIL, 1.0) for s in (-1, 1))
        if left is None or right is None:
            return Shift()
        estimate = without_noise((left + right) / 2, noise)
        if low is None or high is None:
            return Shift(estimate)
        low, high = (without_noise(limit, noise) for limit in (low, high))
        return Shift(estimate, (low, high), 1 - 2 * TAIL)

    def _fit(self, x: Floats, y: Floats, noise: float) -> tuple[float, float | None, float]:
        """The intercept's projection, its t statistic and its two-sided p."""
        ranks = doubled_ranks(np.concatenate([x, y]), noise).astype(float)
        differences = ranks[: self.n] - ranks[self.n :]
        lead = float(self._contrast @ differences)
        if abs(lead) < 1e-7:
            return 0.0, 0.0, 1.0

        fitted = self._nuisance.T @ differences
        residual = float(differences @ differences - fitted @ fitted) - lead**2
        # No result is rarer than every participant leaning the same way by chance.
        floor = 0.5 ** (self.n - 1)
        if residual < 1e-9 * lead**2:
            return lead, None, floor
        t = lead / math.sqrt(residual / self.df)
        return lead, t, max(floor, 2 * float(stdtr(self.df, -abs(t))))
