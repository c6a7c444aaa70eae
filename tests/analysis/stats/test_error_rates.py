"""False findings and power, over simulated studies whose values owe nothing to the planner."""

import math

import numpy as np
import pytest

from analysis.planning.power import Assumptions, power_at
from analysis.stats.layout import Sample, Slot, nuisance_terms
from analysis.stats.multiplicity import holm
from analysis.stats.omnibus import adjusted_friedman
from analysis.stats.procedures import between_procedure, within_procedure
from analysis.stats.wilcoxon import signed_rank
from studies.designs import build_sequences

STUDIES = 2_000
MOST_FALSE = 0.05 + 2.58 * math.sqrt(0.05 * 0.95 / STUDIES)


def likert(values):
    return np.clip(np.round(values + 2), 1, 5)


class Trial:
    """Errors have a standard deviation of 1, and so have participants' levels."""

    def __init__(self, k, n, *, lopsided):
        sequences = list(build_sequences("within", tuple(range(k)), tuple(range(k))))
        if lopsided:
            sequences += [s for s in sequences if s.systems.index(0) < s.systems.index(1)]
        runs = [sequences[i % len(sequences)] for i in range(n)]
        self.periods = np.array([np.argsort(run.systems) for run in runs])
        self.tasks = np.take_along_axis(np.array([run.tasks for run in runs]), self.periods, 1)
        self.layout = [
            [Slot((period,), (str(task),)) for period, task in zip(*row, strict=True)]
            for row in zip(self.periods.tolist(), self.tasks.tolist(), strict=True)
        ]
        self.random = np.random.default_rng(1)

    def values(self, effects, learning):
        n, k = self.periods.shape
        noise = self.random.normal(size=(n, k)) + self.random.normal(size=(n, 1))
        return noise + effects + learning * (self.periods + 0.7 * self.tasks)

    def null_study(self, scale, effects=0):
        """With learning and unequal tasks. Those who do badly at first drop out more often."""
        values = scale(self.values(effects, learning=1))
        at_first = values[self.periods == 0]
        leaves = self.random.random(len(values)) < np.where(
            at_first < np.median(at_first), 0.3, 0.1
        )
        values[leaves[:, None] & (self.periods > 0)] = np.nan
        return Sample(values, self.layout)


def first_pair(sample):
    pair = sample.complete([0, 1])
    return within_procedure(pair.layout, sample.values.shape[1]).test(*pair.values.T).p


def share_significant(ps):
    return np.mean([p is not None and p <= 0.05 for p in ps])


@pytest.mark.parametrize("scale", [np.asarray, likert])
def test_two_systems_hold_the_level_where_the_signed_rank_test_does_not(scale):
    trial = Trial(2, 30, lopsided=True)
    samples = [trial.null_study(scale) for _ in range(STUDIES)]
    assert 0.02 < share_significant(map(first_pair, samples)) <= MOST_FALSE

    naive = (signed_rank(*sample.complete([0, 1]).values.T).p for sample in samples[:500])
    assert share_significant(naive) > 0.08


def test_a_pair_of_three_systems_holds_the_level_though_the_third_differs():
    trial = Trial(3, 27, lopsided=True)
    samples = (trial.null_study(likert, effects=np.array([0, 0, -2])) for _ in range(STUDIES))
    assert 0.02 < share_significant(map(first_pair, samples)) <= MOST_FALSE


def test_the_adjusted_friedman_test_holds_the_level():
    trial = Trial(3, 27, lopsided=True)
    system, terms = np.tile(np.eye(3), (27, 1)), list(nuisance_terms(trial.layout).values())
    studies = (likert(trial.values(0, learning=1)) for _ in range(STUDIES))
    ps = (adjusted_friedman(values, system, terms).p for values in studies)
    assert 0.02 < share_significant(ps) <= MOST_FALSE


def test_between_subjects_holds_the_level_with_unevenly_dealt_tasks():
    tasks = np.repeat([0, 1], [10, 5]), np.repeat([0, 1], [5, 10])
    procedure = between_procedure(*([Slot((), (str(t),)) for t in group] for group in tasks))
    random = np.random.default_rng(1)
    ps = (procedure.test(*(random.normal(2 * t) for t in tasks)).p for _ in range(STUDIES))
    assert 0.02 < share_significant(ps) <= MOST_FALSE


@pytest.mark.parametrize(("k", "n"), [(2, 24), (3, 36)])
@pytest.mark.parametrize("learning", [0, 1])
def test_planted_effects_are_found_as_often_as_power_predicts(k, n, learning):
    trial = Trial(k, n, lopsided=False)
    pairs = [(0, 1), (0, 2), (1, 2)][: math.comb(k, 2)]
    tests = [within_procedure([[row[a], row[b]] for row in trial.layout], k) for a, b in pairs]

    def adjusted_p(values):
        ps = [test.test(*values[:, pair].T).p for test, pair in zip(tests, pairs, strict=True)]
        return holm(ps)[0]

    effects = np.eye(k)[0] * 0.8
    found = share_significant(adjusted_p(trial.values(effects, learning)) for _ in range(STUDIES))
    predicted = power_at(Assumptions(0.8, math.sqrt(2), systems=k), n).power
    assert 0.5 < predicted < 0.9
    assert found == pytest.approx(predicted, abs=0.04)
