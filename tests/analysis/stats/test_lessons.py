"""Mistakes that other statistical software has made."""

import numpy as np
import pandas as pd
import pytest

from analysis.stats.analyse import analyse
from analysis.stats.results import Measure
from analysis.stats.scales import cronbach_alpha, sus_grade
from analysis.stats.wording import finding, format_p, headline
from tests.fixtures.tidy_tables import crossed_sequences, paired_table, study_table, unpaired_table


def compare(table, **options):
    return analyse(table, diagnostics=False, **options).comparisons[0]


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("columns", [[], ["period", "task"]])
def test_floating_point_noise_does_not_break_ties(k, columns):
    random = np.random.default_rng(1)
    table = study_table(crossed_sequences(k) * (5 - k), [0] * k).drop(columns=columns)
    for _ in range(10):
        items = random.integers(2, 5, size=(len(table), 15))
        totals = compare(table.assign(value=items.sum(axis=1)))
        means = compare(table.assign(value=(items / 15).sum(axis=1)))
        assert (means.p, means.n_zero) == (totals.p, totals.n_zero)
        assert means.shift == pytest.approx(totals.shift / 15)


def test_one_wild_value_does_not_tie_the_others():
    x = np.arange(1, 13) / 1000
    assert compare(unpaired_table([*x[6:], 1e15], x[:6])).rank_biserial == 1


@pytest.mark.parametrize(
    "table",
    [
        unpaired_table([1, 2, 2, 3, 5, 5, 5], [1, 1, 1, 2]),
        paired_table([1, 2, 2, 3, 5, 5, 5], [1, 1, 1, 4, 2, 2, 4]),
        study_table(crossed_sequences(2) * 3 + crossed_sequences(2)[:1], [1, 0], likert=True),
        study_table(crossed_sequences(3)[1:], [1, 0, 0], likert=True),
    ],
)
def test_swapping_the_systems_changes_only_the_signs(table):
    rest = sorted(set(table["system"]) - {"A", "B"})
    one, other = (
        compare(table, systems=["A", "B", *rest]),
        compare(table, systems=["B", "A", *rest]),
    )
    assert one.p == pytest.approx(other.p, rel=1e-12)
    assert (one.shift, one.rank_biserial) == pytest.approx((-other.shift, -other.rank_biserial))
    assert one.ci == (-other.ci[1], -other.ci[0])
    assert one.higher == other.higher == "A"


def test_many_zeros_do_not_make_balanced_data_significant_and_are_counted():
    comparison = compare(paired_table([3] * 40 + [4, 2, 5, 1], [3] * 44))
    assert (comparison.p, comparison.n_zero, comparison.n) == (1, 40, 44)


@pytest.mark.parametrize("table", [paired_table, unpaired_table])
@pytest.mark.parametrize("values", [[1, 2, 3, 4], [3] * 8, [0] * 300])
def test_identical_samples_give_p_of_one(table, values):
    assert compare(table(values, values)).p == 1


@pytest.mark.parametrize(
    ("higher_is_better", "words"),
    [
        (None, "B was higher than A on time, typically by 2 (95% interval 2 to 2;"),
        (True, "B did better than A on time, typically 2 higher"),
        (False, "A did better than B on time, typically 2 lower"),
    ],
)
def test_the_winner_is_named(higher_is_better, words):
    table = paired_table(range(8), range(2, 10), "time")
    analysis = analyse(table, [Measure("time", higher_is_better=higher_is_better)])
    assert finding(analysis.comparisons[0]).startswith(words)
    assert headline(analysis) == words.split(",")[0] + "."


def test_not_significant_is_not_read_as_the_same():
    analysis = analyse(paired_table([1, 5, 2, 4, 3, 6, 1], [2, 3, 5, 3, 3, 1, 4]))
    assert "no evidence that they are equal" in finding(analysis.comparisons[0])
    assert "nor rule one out" in headline(analysis)


def test_no_confidence_level_that_the_sample_cannot_reach():
    five, six = (compare(paired_table(range(1, n + 1), [0] * n)) for n in (5, 6))
    assert (five.ci, five.ci_level) == (None, None)
    assert "95%" not in finding(five)
    assert (six.ci, six.ci_level) == ((1, 6), 1 - 2 / 64)


def test_one_missing_p_leaves_the_adjusted_ones():
    tables = [paired_table(range(1, 9), [0] * 8, name) for name in ("one", "two")]
    table = pd.concat([*tables, paired_table(range(8), [None] * 8, "ticks")])
    assert [c.p_holm for c in analyse(table).comparisons] == [4 / 256, 4 / 256, None]


def test_a_negative_alpha_is_explained():
    reliability = cronbach_alpha([[1, 5], [2, 5], [4, 1], [5, 2]])
    assert reliability.alpha < 0
    assert "reversed" in reliability.note


@pytest.mark.parametrize("rows", [[], [[1, 2]], [[1], [2]], [[1, None], [2, 3]]])
def test_alpha_of_too_little_is_undefined(rows):
    assert cronbach_alpha(rows).alpha is None


def test_sus_grades():
    scores = (100, 84.1, 84, 68, 65, 64.9, 51.7, 51.6)
    assert [sus_grade(score) for score in scores] == ["A+", "A+", "A", "C", "C", "C-", "D", "F"]


def test_rounding_does_not_make_a_p_value_look_significant():
    assert [format_p(p) for p in (0.05002, 0.05, 0.0004)] == ["0.0501", "0.050", "< 0.001"]
