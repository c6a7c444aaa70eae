"""Power and sample size, by running the report's own test on simulated studies."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import NormalDist

import numpy as np

from analysis.stats.layout import Slot
from analysis.stats.multiplicity import holm
from analysis.stats.procedures import Procedure, between_procedure, within_procedure
from analysis.stats.ranks import Floats
from analysis.stats.results import ALPHA, TEST_NAMES, Design
from jobs.errors import UserError
from jobs.progress import Progress, silent
from studies.designs import Sequence, build_sequences

MAX_PARTICIPANTS = 2_000
STUDIES = 2_000
CURVE_STUDIES = 400
CURVE_POINTS = 10

BOUNDS = {
    "systems": ("number of systems", 2, 6),
    "tasks": ("number of tasks", 1, 6),
    "measures": ("number of primary measures", 1, 20),
    "target": ("power wanted", 0.5, 0.99),
    "drop_out": ("drop-out rate", 0, 0.9),
    "seed": ("seed", 0, 2**32),
}


@dataclass(frozen=True)
class Assumptions:
    """The first system differs from each of the others by `difference`, on one primary measure."""

    difference: float
    sd: float
    """Within subjects, of one person's difference between two systems; between, of the values."""
    design: Design = "within"
    systems: int = 2
    tasks: int = 1
    """Between subjects only: within subjects, each system has one task."""
    measures: int = 1
    target: float = 0.8
    drop_out: float = 0.0
    seed: int = 1

    def __post_init__(self) -> None:
        if not (math.isfinite(self.difference) and self.difference):
            raise UserError("The difference must be a number other than 0.")
        if not (math.isfinite(self.sd) and self.sd > 0):
            raise UserError("The standard deviation must be above 0.")
        for field, (words, least, most) in BOUNDS.items():
            if not least <= getattr(self, field) <= most:
                raise UserError(f"The {words} must be from {least} to {most}.")

    @cached_property
    def sequences(self) -> tuple[Sequence, ...]:
        tasks = self.systems if self.design == "within" else self.tasks
        return build_sequences(
            self.design, tuple("abcdef"[: self.systems]), tuple("123456"[:tasks])
        )

    @property
    def effect(self) -> float:
        """The difference in standard deviations, short of sizes that no test could miss."""
        return min(max(abs(self.difference) / self.sd, 1e-6), 100)


@dataclass(frozen=True)
class Point:
    participants: int
    power: float
    studies: int

    @property
    def margin(self) -> float:
        """The simulation's own error, as half of a 95% interval."""
        return 1.96 * math.sqrt(self.power * (1 - self.power) / self.studies)


@dataclass(frozen=True)
class Plan:
    assumptions: Assumptions
    test: str
    needed: Point | None
    """The smallest balanced size that reaches the target; None if `MAX_PARTICIPANTS` does not."""
    curve: tuple[Point, ...]

    @property
    def to_recruit(self) -> int | None:
        if self.needed is None:
            return None
        return math.ceil(round(self.needed.participants / (1 - self.assumptions.drop_out), 6))

    @property
    def summary(self) -> str:
        given, point = self.assumptions, self.needed or self.curve[-1]
        finds = f"find a difference of {abs(given.difference):.4g} in {point.power:.0%} of studies"
        if self.needed is None:
            return f"Even {point.participants:,} participants would only {finds}."
        each = point.participants // len(given.sequences)
        text = (
            f"{point.participants:,} completed participants, {each} in each of "
            f"{len(given.sequences)} sequences, {finds}."
        )
        if given.drop_out:
            text += f" With {given.drop_out:.0%} dropping out, recruit about {self.to_recruit:,}."
        return text

    @property
    def test_name(self) -> str:
        return TEST_NAMES[self.test]


def plan_study(assumptions: Assumptions, progress: Progress = silent) -> Plan:
    unit = len(assumptions.sequences)
    most = MAX_PARTICIPANTS // unit
    points: dict[int, Point] = {}

    def suffices(rounds: int) -> bool:
        progress(f"Simulating studies of {rounds * unit:,} participants", 0, 0)
        points[rounds] = power_at(assumptions, rounds * unit)
        return points[rounds].power >= assumptions.target

    # Step outwards from a first guess until the answer is bracketed, then bisect.
    low, high = 0, most + 1
    probe = min(most, math.ceil(_first_guess(assumptions) / unit))
    step = max(1, probe // 25)
    while high - low > 1:
        low, high, probe = (
            (low, probe, probe - step) if suffices(probe) else (probe, high, probe + step)
        )
        step *= 2
        if not low < probe < high:
            probe = most if high > most else (low + high) // 2

    progress("Simulating the power curve", 0, 0)
    needed = points.get(high)
    last = min(most, max(2 * high, 4))
    for rounds in np.linspace(0, last, CURVE_POINTS + 1).round().astype(int).tolist():
        # Beside a precise point, a rough one would only add a kink to the curve.
        if rounds and all(abs(rounds - known) > last / CURVE_POINTS / 2 for known in points):
            points[rounds] = power_at(assumptions, rounds * unit, CURVE_STUDIES)
    test = _Study(assumptions, high * unit).procedure((0, 1)).name
    return Plan(assumptions, test, needed, tuple(points[rounds] for rounds in sorted(points)))


def power_at(assumptions: Assumptions, participants: int, studies: int = STUDIES) -> Point:
    """How often the first two systems differ significantly, and the right way, after Holm."""
    if not 2 <= participants <= MAX_PARTICIPANTS:
        raise UserError(f"The number of participants must be from 2 to {MAX_PARTICIPANTS:,}.")
    study = _Study(assumptions, participants)
    random = np.random.default_rng([assumptions.seed, participants])
    found = sum(study.finds_the_difference(random) for _ in range(studies))
    return Point(participants, found / studies, studies)


def _first_guess(given: Assumptions) -> float:
    """The normal formula, with the rank tests' efficiency and Guenther's small-sample term."""
    family = given.measures * math.comb(given.systems, 2)
    critical, z = NormalDist().inv_cdf(1 - ALPHA / family / 2), NormalDist().inv_cdf(given.target)
    groups = 1 if given.design == "within" else 2 * given.systems
    return groups * ((critical + z) / given.effect) ** 2 * math.pi / 3 + critical**2


class _Study:
    """A study whose sequences are filled in turn. Learning and tasks are left out of its values,
    because the tests take them out again."""

    def __init__(self, assumptions: Assumptions, participants: int) -> None:
        self._given = assumptions
        self._pairs = list(combinations(range(assumptions.systems), 2))
        self._procedures: dict[tuple[int, int], Procedure] = {}
        # Taking the system orders in turn keeps a part-filled round as even as it can be.
        turns = sorted(assumptions.sequences, key=lambda sequence: sequence.tasks)
        runs = [turns[i % len(turns)] for i in range(participants)]
        self._slots = [
            [_slot(run, system) for run in runs if system in run.systems]
            for system in "abcdef"[: assumptions.systems]
        ]

    def procedure(self, pair: tuple[int, int]) -> Procedure:
        if pair not in self._procedures:
            x, y = (self._slots[system] for system in pair)
            self._procedures[pair] = (
                within_procedure(list(zip(x, y, strict=True)), self._given.systems)
                if self._given.design == "within"
                else between_procedure(x, y)
            )
        return self._procedures[pair]

    def finds_the_difference(self, random: np.random.Generator) -> bool:
        values = self._draw(random)
        test = self.procedure((0, 1)).test(values[0], values[1])
        if test.p is None or test.p > ALPHA or (test.rank_biserial or 0) <= 0:
            return False
        family = self._given.measures * len(self._pairs)
        if test.p * family <= ALPHA:
            return True

        # Only in between does Holm's verdict depend on the rest of the family.
        others = [self.procedure((a, b)).test(values[a], values[b]).p for a, b in self._pairs[1:]]
        unaffected = random.random(family - len(self._pairs)).tolist()
        return (holm([test.p, *others, *unaffected])[0] or 0) <= ALPHA

    def _draw(self, random: np.random.Generator) -> list[Floats]:
        values = [random.standard_normal(len(slots)) for slots in self._slots]
        if self._given.design == "within":
            # People differ as much as their own values do, which is a correlation of one half.
            levels = random.standard_normal(len(values[0]))
            values = [(levels + errors) / math.sqrt(2) for errors in values]
        values[0] += self._given.effect
        return values


def _slot(run: Sequence, system: str) -> Slot:
    periods = [period for period, used in enumerate(run.systems) if used == system]
    return Slot(tuple(periods), tuple(sorted(run.tasks[period] for period in periods)))
