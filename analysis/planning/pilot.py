"""The difference and spread that pilot data suggest."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.planning.datafile import DataFile
from analysis.planning.power import Assumptions
from analysis.stats.layout import Sample, basis_beyond, basis_of, nuisance_terms
from analysis.stats.ranks import Floats, noise_of
from analysis.stats.tidy import TidyTable
from analysis.stats.wording import format_number
from jobs.errors import UserError

LEAST_DEGREES_OF_FREEDOM = 2


@dataclass(frozen=True)
class PilotEstimate:
    measure: str
    n: int
    difference: float
    sd: float

    @property
    def summary(self) -> str:
        return (
            f"The pilot’s {self.n} participants give a difference of "
            f"{format_number(self.difference)} on {self.measure} and a standard deviation of "
            f"{format_number(self.sd)}. A pilot’s difference is very uncertain: it is safer to "
            "plan for the smallest difference that would matter."
        )


def estimate_from_pilot(data: DataFile, measure: str = "") -> PilotEstimate:
    """Least squares on the first two systems, with period and task taken out."""
    if not measure and len(data.measures) > 1:
        raise UserError(f"Say which measure to plan for (--measure): {', '.join(data.measures)}.")
    measure = data.find_measure(measure) if measure else data.measures[0]
    sample = TidyTable(data.table, data.systems).sample(measure)
    values, system, nuisance = (_within if data.design == "within" else _between)(sample)

    known = basis_of(nuisance)
    contrast = basis_beyond(system[:, None], known)
    df = len(values) - known.shape[1] - 1
    if df < LEAST_DEGREES_OF_FREEDOM:
        raise UserError(f"The pilot has too few participants with {measure} to estimate a spread.")
    if not contrast.shape[1]:
        raise UserError("The pilot cannot tell the systems apart from their order or their tasks.")

    fitted = np.hstack([known, contrast])
    sd = math.sqrt(np.square(values - fitted @ (fitted.T @ values)).sum() / df)
    if sd <= noise_of(values):
        raise UserError(f"The pilot shows no spread in {measure}. State a standard deviation.")
    difference = float(contrast[:, 0] @ values / (contrast[:, 0] @ system))
    return PilotEstimate(measure, len(values), difference if abs(difference) > 1e-9 * sd else 0, sd)


def _within(sample: Sample) -> tuple[Floats, Floats, Floats]:
    pairs = sample.complete([0, 1])
    terms = np.hstack(list(nuisance_terms(pairs.layout).values()))
    x, y = pairs.values.T
    return x - y, np.ones(len(x)), terms[0::2] - terms[1::2]


def _between(sample: Sample) -> tuple[Floats, Floats, Floats]:
    (x, x_slots), (y, y_slots) = sample.group(0), sample.group(1)
    tasks = nuisance_terms([x_slots, y_slots])["task"]
    system = np.repeat([1.0, 0.0], [len(x), len(y)])
    return np.concatenate([x, y]), system, np.hstack([np.ones((len(system), 1)), tasks])


def assume(pilot: DataFile | None, measure: str, **stated: Any) -> tuple[Assumptions, list[str]]:
    """What is stated, with the pilot supplying the rest; and what to tell of the pilot."""
    stated = {name: value for name, value in stated.items() if value not in (None, "")}
    if pilot is None:
        if not {"difference", "sd"} <= stated.keys():
            raise UserError(
                "Give the expected difference and its standard deviation (--difference and --sd), "
                "or a file of pilot data (--pilot)."
            )
        return Assumptions(**stated), []

    if stated.get("design", pilot.design) != pilot.design:
        raise UserError(
            f"The pilot is {pilot.design} subjects, so its spread does not suit a study "
            f"{stated['design']} subjects. Plan from a stated difference and spread instead."
        )
    estimate = estimate_from_pilot(pilot, measure)
    if not estimate.difference and "difference" not in stated:
        raise UserError("The pilot shows no difference. State the smallest one that would matter.")
    found: dict[str, Any] = {
        "difference": estimate.difference,
        "sd": estimate.sd,
        "design": pilot.design,
        "systems": len(pilot.systems),
    }
    return Assumptions(**found | stated), [*pilot.notes, estimate.summary]
