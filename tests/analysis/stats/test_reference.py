"""Agreement with R on the cases of reference.json (R 4.2.2 with coin, psych and irr)."""

import numpy as np
import pandas as pd
import pytest

from analysis.stats.analyse import analyse
from analysis.stats.multiplicity import benjamini_hochberg, holm
from analysis.stats.omnibus import friedman, kruskal_wallis
from analysis.stats.scales import cronbach_alpha
from analysis.stats.shifts import paired_shift, unpaired_shift
from analysis.stats.wilcoxon import count_zeros, rank_sum, signed_rank
from tests.fixtures.reference import close, reference_cases


def floats(values):
    return np.array(values, dtype=float)


def close_p(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def assert_tails(test, expected):
    assert test.exact
    assert [test.p, test.p_greater, test.p_less] == close_p(
        [expected["p"], expected["p_greater"], expected["p_less"]]
    )
    assert test.rank_biserial == close(expected["rank_biserial"])


def assert_shift(found, expected):
    estimate, ci, level = found
    assert estimate == close(expected["estimate"])
    assert ci == close(expected["ci95"] and tuple(expected["ci95"]))
    assert level == close(expected["ci_level"])


@reference_cases("signed_rank")
def test_signed_rank(given, expected):
    x, y = floats(given["x"]), floats(given["y"])
    for zeros in ("pratt", "wilcoxon"):
        test = signed_rank(x, y, zeros)
        assert_tails(test, expected[zeros])
        assert test.statistic == expected[zeros]["w_plus"]
        assert signed_rank(y, x, zeros).statistic == expected[zeros]["w_minus"]
    assert count_zeros(x, y) == expected["n_zero"]
    assert_shift(vars(paired_shift(x, y)).values(), expected["hodges_lehmann"])


@reference_cases("rank_sum")
def test_rank_sum(given, expected):
    groups = [(floats(given["x"]), floats(given["y"]))]
    test = rank_sum(groups)
    assert_tails(test, expected)
    assert test.statistic == expected["u"]
    assert_shift(vars(unpaired_shift(groups)).values(), expected["hodges_lehmann"])


@reference_cases("crossover")
def test_crossover(given, expected):
    rows = [
        (f"{order}{person}", order[period - 1], period, "score", value)
        for order in ("ab", "ba")
        for period in (1, 2)
        for person, value in enumerate(given[order][f"period{period}"])
    ]
    table = pd.DataFrame(rows, columns=["participant", "system", "period", "measure", "value"])
    analysis = analyse(table)

    effects = [*analysis.comparisons, *analysis.checks]
    for effect, name in zip(effects, ("treatment", "period", "carryover"), strict=True):
        assert effect.p == close_p(expected[name]["p"])
        assert effect.statistic == expected[name]["u"]
        assert effect.rank_biserial == close(expected[name]["rank_biserial"])
        assert_shift((effect.shift, effect.ci, effect.ci_level), expected[name]["hodges_lehmann"])


@reference_cases("friedman")
def test_friedman(given, expected, monkeypatch):
    test = friedman(floats(given["rows"]))
    assert (test.statistic, test.kendall_w) == close((expected["chi2"], expected["kendall_w"]))
    assert test.df == (expected["df"],)
    assert test.p == close_p(expected["p_exact"] or expected["p_asymptotic"])

    monkeypatch.setattr("analysis.stats.omnibus.FRIEDMAN_EXACT_LIMIT", 0)
    assert friedman(floats(given["rows"])).p == close_p(expected["p_asymptotic"] or 1)


@reference_cases("kruskal_wallis")
def test_kruskal_wallis(given, expected):
    test = kruskal_wallis([[floats(group) for group in given["groups"]]])
    assert test.statistic == close(expected["h"])
    assert test.df == (expected["df"],)
    # Where everything is tied the statistic is undefined, but every regrouping is as extreme.
    assert test.p == close_p(expected["p_asymptotic"] or 1)


@reference_cases("p_adjust")
def test_adjustment(given, expected):
    assert holm(given["p"]) == close(expected["holm"])
    assert benjamini_hochberg(given["p"]) == close(expected["bh"])


@reference_cases("cronbach")
def test_cronbach(given, expected):
    rows = floats(given["rows"])
    for item in given["reversed_items"]:
        rows[:, item - 1] = 6 - rows[:, item - 1]
    reliability = cronbach_alpha(rows)
    assert reliability.alpha == close(expected["alpha"])
    assert reliability.n_complete == expected["n_complete"]
