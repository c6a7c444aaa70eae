"""Tests of whether any of several systems differ: Friedman and Kruskal-Wallis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from analysis.stats.counting import friedman_tail
from analysis.stats.layout import basis_beyond, basis_of, centre_within
from analysis.stats.ranks import Floats, doubled_ranks, noise_of, ranks_within_rows

FRIEDMAN_EXACT_LIMIT = 60


@dataclass(frozen=True)
class OmnibusTest:
    statistic: float | None
    df: tuple[int, ...]
    """One number for a chi-squared statistic, two for F."""
    p: float | None
    exact: bool = False
    kendall_w: float | None = None


def friedman(rows: Floats) -> OmnibusTest:
    """Tie-corrected, on participants by systems. Exact for small studies of up to three systems."""
    n, k = rows.shape
    if not n:
        return OmnibusTest(None, (k - 1,), None)
    ranks = ranks_within_rows(rows)
    centred = ranks - (k + 1)
    if not centred.any():
        return OmnibusTest(None, (k - 1,), 1.0, exact=True)

    chi2 = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum())
    exact = k <= 3 and n <= FRIEDMAN_EXACT_LIMIT
    p = friedman_tail(ranks) if exact else float(chdtrc(k - 1, chi2))
    return OmnibusTest(chi2, (k - 1,), p, exact, chi2 / (n * (k - 1)))


def adjusted_friedman(rows: Floats, term: Floats, others: Sequence[Floats]) -> OmnibusTest:
    """The F test of one term, given the others, in a linear model of the within-participant ranks.

    With system as the only term, this is Iman and Davenport's (1980) form of Friedman's test.
    Terms have a row for each participant and system.
    """
    n, k = rows.shape
    known = basis_of(centre_within(np.hstack(others), k))
    tested = basis_beyond(centre_within(term, k), known)
    df = tested.shape[1], n * (k - 1) - known.shape[1] - tested.shape[1]
    if min(df) < 1:
        return OmnibusTest(None, df, None)

    ranks = (ranks_within_rows(rows) - (k + 1.0)).ravel()
    explained = float(np.square(tested.T @ ranks).sum())
    residual = float(ranks @ ranks - np.square(known.T @ ranks).sum()) - explained
    if explained < 1e-9:
        return OmnibusTest(0.0, df, 1.0)

    # Perfect agreement is no rarer than its share of all the possible rankings.
    floor = (1 / math.factorial(k)) ** (n - 1)
    if residual < 1e-9 * explained:
        return OmnibusTest(None, df, floor)
    f = explained / df[0] / (residual / df[1])
    return OmnibusTest(f, df, max(floor, float(fdtrc(*df, f))))


def kruskal_wallis(strata: Sequence[Sequence[Floats]]) -> OmnibusTest:
    """Tie-corrected. Each stratum has a sample per system, and is ranked by itself."""
    k = len(strata[0]) if strata else 0
    strata = [groups for groups in strata if sum(len(group) > 0 for group in groups) > 1]
    if not strata:
        return OmnibusTest(None, (0,), None)

    noise = noise_of(*(group for groups in strata for group in groups))
    leads, covariance = np.zeros(k), np.zeros((k, k))
    for groups in strata:
        sizes = np.array([len(group) for group in groups])
        n = sizes.sum()
        ranks = doubled_ranks(np.concatenate(groups), noise) - (n + 1.0)
        leads += np.bincount(np.repeat(np.arange(k), sizes), ranks, minlength=k)
        covariance += ranks.var() / (n - 1) * (n * np.diag(sizes) - np.outer(sizes, sizes))
    if not covariance.any():
        return OmnibusTest(None, (k - 1,), 1.0)

    df = int(np.linalg.matrix_rank(covariance, rtol=1e-10))
    h = max(0.0, float(leads @ np.linalg.pinv(covariance, rtol=1e-10) @ leads))
    return OmnibusTest(h, (df,), float(chdtrc(df, h)))
