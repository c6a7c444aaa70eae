import json
from dataclasses import asdict
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from analysis.stats.analyse import analyse
from analysis.stats.results import Measure
from analysis.stats.tidy import COLUMNS
from analysis.stats.wilcoxon import rank_sum
from analysis.stats.wording import check_finding, finding, headline
from tests.fixtures.tidy_tables import crossed_sequences, paired_table, study_table, unpaired_table


def first_period(table):
    return table[table["period"] == 1]


@pytest.mark.parametrize(
    ("k", "change", "test", "omnibus"),
    [
        (2, lambda t: t, "crossover", []),
        (2, lambda t: t.drop(columns="period"), "signed-rank", []),
        (2, first_period, "rank-sum", []),
        (3, lambda t: t, "adjusted-ranks", ["adjusted-friedman"]),
        (3, lambda t: t.drop(columns=["period", "task"]), "signed-rank", ["friedman"]),
        (3, first_period, "rank-sum", ["kruskal-wallis"]),
    ],
)
def test_the_design_picks_the_test(k, change, test, omnibus):
    table = change(study_table(crossed_sequences(k) * (24 // k**2), [3, 0, 0], learning=0.3))
    analysis = analyse(table)
    comparison = analysis.comparisons[0]
    assert (comparison.test, comparison.higher, comparison.significant) == (test, "A", True)
    assert comparison.ci[0] < 3 < comparison.ci[1]
    assert [(o.test, o.p < 0.01) for o in analysis.omnibus] == [(name, True) for name in omnibus]
    assert analysis.cross_checks[0].contrasts[0].estimate == pytest.approx(3, abs=1)


def test_the_stratified_test_agrees_with_enumeration():
    strata = [([1.0, 2, 2], [2.0, 4]), ([7.0, 9], [9.0, 9, 8, 12])]
    sums = []
    for x, y in strata:
        ranks = stats.rankdata(x + y)
        sums.append([sum(c) - len(x) * ranks.mean() for c in combinations(ranks, len(x))])
    leads = np.abs([sum(choice) for choice in product(*sums)])
    test = rank_sum([(np.array(x), np.array(y)) for x, y in strata])
    assert test.p == pytest.approx(np.mean(leads >= leads[0]))


def test_learning_and_tasks_do_not_move_the_crossover_result():
    sequences = crossed_sequences(2) * 4 + crossed_sequences(2)[:2] * 4
    plain = analyse(study_table(sequences, [1, 0]))
    distorted = analyse(study_table(sequences, [1, 0], learning=5, difficulty=3))
    one, other = plain.comparisons[0], distorted.comparisons[0]
    assert (one.p, one.shift, *one.ci) == pytest.approx((other.p, other.shift, *other.ci))
    assert other.beside[0].test == "signed-rank"

    checks = {check.kind: check for check in distorted.checks}
    assert checks["order"].shift == pytest.approx(-5, abs=1)
    assert checks["task"].shift == pytest.approx(-3, abs=1)
    assert "t0 minus t1" in check_finding(checks["task"])
    assert [check.flagged for check in distorted.checks] == [True, False, True]


@pytest.mark.parametrize("k", [2, 3])
def test_carry_over_is_detected(k):
    table = study_table(crossed_sequences(k) * (8 if k == 2 else 3), [0] * k)
    follows_a = table.groupby("participant")["system"].shift() == "A"
    table.loc[follows_a, "value"] += 5
    assert {check.kind: check.flagged for check in analyse(table).checks}["carry-over"]


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("likert", [False, True])
def test_the_interval_and_effect_size_agree_with_the_test(k, likert):
    for seed in range(12):
        sequences = (crossed_sequences(k) * 6)[:23]
        table = study_table(sequences, [0.6, 0, 0], learning=0.5, likert=likert, seed=seed)
        c = analyse(table, diagnostics=False).comparisons[0]
        assert c.ci[0] <= c.shift <= c.ci[1]
        assert c.shift * c.rank_biserial >= 0
        if likert:
            assert c.p > 0.05 or c.ci[0] >= 0
        else:
            assert (c.p <= 0.05) == (c.ci[0] > 0)


def test_a_system_confounded_with_the_order_is_not_given_a_p_value():
    comparison = analyse(study_table(crossed_sequences(2)[:2] * 6, [0, 0], learning=3)).comparisons[
        0
    ]
    assert comparison.p is None
    assert "cannot be told apart" in finding(comparison)
    assert comparison.beside[0].p < 0.01


def test_tasks_dealt_at_random_do_not_waste_participants():
    random = np.random.default_rng(0)
    sequences = [((i % 2, 1 - i % 2), random.choice(9, 2, replace=False)) for i in range(30)]
    comparison = analyse(study_table(sequences, [2, 0], difficulty=0.3)).comparisons[0]
    assert (comparison.test, comparison.n, comparison.significant) == ("adjusted-ranks", 30, True)


def test_each_family_is_corrected_by_itself_and_only_the_primary_one_leads():
    table = pd.concat([paired_table(range(1, 9), [0] * 8, name) for name in "abc"])
    table = pd.concat([table, paired_table([1, 0] * 4, [0, 1] * 4, "main")])
    analysis = analyse(table, [*(Measure(name, family="log") for name in "abc"), Measure("main")])
    assert list(analysis.families) == ["primary", "log"]
    assert [c.p_holm for c in analysis.comparisons] == [6 / 256] * 3 + [1]
    assert "do not establish" in headline(analysis)


def test_the_participant_is_the_unit():
    table = paired_table([1, 2, 3, 4], [0, 0, 0, None])
    comparison = analyse(pd.concat([table] * 10)).comparisons[0]
    assert (comparison.n, comparison.n_dropped, comparison.p) == (3, 1, 0.25)


def test_a_system_that_cannot_produce_a_measure_leaves_the_others_comparable():
    table = study_table(crossed_sequences(3) * 2, [2, 0, 0])
    table.loc[table["system"] == "C", "value"] = None
    tested, *others = analyse(table).comparisons
    assert tested.significant
    assert [c.notes for c in others] == [("There are no values for C.",)] * 2


def test_large_samples_use_an_approximation_and_say_so():
    x, y = np.random.default_rng(0).integers(1, 6, size=(2, 400))
    paired, unpaired = (analyse(t(x, y)).comparisons[0] for t in (paired_table, unpaired_table))
    assert paired.test_name.endswith("approximate")
    assert paired.p == pytest.approx(stats.wilcoxon(x, y, zero_method="pratt").pvalue)
    assert unpaired.p == pytest.approx(stats.mannwhitneyu(x, y, use_continuity=False).pvalue)


def test_the_unpaired_test_is_labelled():
    comparison = analyse(paired_table(range(1, 7), range(6)), unpaired=True).comparisons[0]
    assert "ignores the pairing" in comparison.beside[0].test_name
    assert comparison.beside[0].p > 0.05 > comparison.p


def test_a_model_that_does_not_converge_says_so():
    analysis = analyse(paired_table(range(1, 9), range(8)))
    assert "did not converge" in analysis.cross_checks[0].problem
    assert not analysis.cross_checks[0].contrasts


def assert_presentable(analysis):
    json.dumps(asdict(analysis), allow_nan=False)
    assert headline(analysis)
    assert all(map(finding, analysis.comparisons))
    assert all(map(check_finding, analysis.checks))


@pytest.mark.parametrize("design", ["within", "between"])
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("n", [0, 1, 18])
def test_no_one_or_identical_participants_give_no_finding(design, k, n):
    table = study_table((crossed_sequences(k) * 5)[:n], [0] * k).assign(value=3.0)
    table = table if design == "within" else first_period(table)
    analysis = analyse(table, [Measure("score")], "ABC"[:k], design, unpaired=True)
    assert {c.p for c in analysis.comparisons} == {1 if n > 1 else None}
    assert_presentable(analysis)


ROWS = st.tuples(
    st.integers(0, 6),
    st.sampled_from("ABC"),
    st.sampled_from(["", None, "s", "t"]),
    st.sampled_from([None, 1, 2, 3]),
    st.just("score"),
    st.sampled_from([None, 0, 1, 2, 0.1, -1e9]),
)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(ROWS, max_size=30), st.sampled_from(["AB", "ABC"]))
def test_any_ragged_table_can_be_analysed(rows, systems):
    assert_presentable(analyse(pd.DataFrame(rows, columns=COLUMNS), systems=systems))


def test_a_missing_interval_is_put_down_to_the_empty_sequences():
    table = study_table(crossed_sequences(4)[::5][:8], [0, 0, 0, 0])
    unbounded = [c for c in analyse(table).comparisons if c.p is not None and c.ci is None]
    assert unbounded
    assert all("too few of the sequences" in finding(comparison) for comparison in unbounded)
