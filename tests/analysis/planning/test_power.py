import math

import pytest
from scipy import stats

from analysis.planning.datafile import read_data_file
from analysis.planning.pilot import assume
from analysis.planning.power import Assumptions, plan_study, power_at
from jobs.errors import UserError
from tests.fixtures.tidy_tables import crossed_sequences, study_table


def test_the_plan_is_the_smallest_balanced_size_that_suffices():
    given = Assumptions(difference=-8, sd=12, drop_out=0.2)
    plan = plan_study(given)
    size = plan.needed.participants
    assert size % 4 == 0
    assert power_at(given, size - 4).power < 0.8 <= plan.needed.power
    assert (plan.test, plan.to_recruit) == ("crossover", size * 1.25)
    assert plan.curve[0].power < 0.3 < 0.95 < plan.curve[-1].power


@pytest.mark.parametrize("measures", [1, 4])
def test_power_is_close_to_that_of_the_t_test(measures):
    critical = stats.t.isf(0.025 / measures, 78)
    expected = stats.nct.sf(critical, 78, 0.6 * math.sqrt(20 * 3 / math.pi))
    given = Assumptions(6, 10, "between", measures=measures)
    assert power_at(given, 80).power == pytest.approx(expected, abs=0.035)


def test_a_difference_out_of_reach_is_said_to_be(monkeypatch):
    monkeypatch.setattr("analysis.planning.power.MAX_PARTICIPANTS", 8)
    plan = plan_study(Assumptions(1, 100))
    assert (plan.needed, plan.to_recruit) == (None, None)
    assert plan.summary.startswith("Even 8 participants")


@pytest.mark.parametrize(
    "wrong", [{"difference": 0}, {"sd": 0}, {"sd": math.nan}, {"systems": 7}, {"target": 80}]
)
def test_impossible_assumptions_are_refused(wrong):
    with pytest.raises(UserError, match="must be"):
        Assumptions(**{"difference": 1, "sd": 1} | wrong)


def test_a_pilots_spread_leaves_out_learning_and_tasks(tmp_path):
    table = study_table(crossed_sequences(2) * 50, [1, 0], learning=4, difficulty=3)
    table.to_csv(tmp_path / "pilot.csv", index=False)
    pilot = read_data_file(tmp_path / "pilot.csv")

    given, notes = assume(pilot, "")
    assert (given.difference, given.sd) == pytest.approx((1, math.sqrt(2)), abs=0.2)
    assert "200 participants" in notes[-1]
    assert assume(pilot, "Score", difference=0.5)[0] == Assumptions(0.5, given.sd)
    with pytest.raises(UserError, match="The pilot is within subjects"):
        assume(pilot, "", design="between")
