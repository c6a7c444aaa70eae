"""The comparison of two systems on one measure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np

from analysis.stats.layout import Layout, Sample
from analysis.stats.procedures import (
    Procedure,
    RankSum,
    SignedRank,
    between_procedure,
    within_procedure,
)
from analysis.stats.ranks import Floats
from analysis.stats.results import Comparison, Effect, Measure, Summary
from analysis.stats.shifts import Shift
from analysis.stats.wilcoxon import RankTest, count_zeros

Pair = tuple[int, int]

UNEVEN_TASKS = (
    "The tasks are not spread evenly over the systems. Without the periods this test cannot "
    "allow for that, so a difference may come from the tasks."
)


def compare_within(
    measure: Measure, sample: Sample, systems: Sequence[str], pair: Pair, unpaired: bool
) -> Comparison:
    complete = sample.complete(pair)
    x, y = complete.values.T
    procedure = within_procedure(complete.layout, len(systems))

    beside = []
    if not isinstance(procedure, SignedRank):
        beside.append(run(SignedRank(len(x)), x, y))
    if unpaired:
        beside.append(run(_pooled(x, y), x, y, name="unpaired"))

    names = systems[pair[0]], systems[pair[1]]
    effect = run(procedure, x, y)
    has_value = ~np.isnan(sample.values[:, list(pair)])
    notes = list(_notes(effect, names, has_value.sum(axis=0), len(x), "order or task"))
    if isinstance(procedure, SignedRank) and _tasks_are_uneven(complete.layout):
        notes.append(UNEVEN_TASKS)
    return Comparison(
        **asdict(effect),
        measure=measure,
        systems=names,
        paired=True,
        summaries=(summarise(names[0], x), summarise(names[1], y)),
        n_dropped=int(has_value.any(axis=1).sum()) - len(x),
        n_zero=count_zeros(x, y),
        beside=tuple(beside),
        notes=tuple(notes),
    )


def compare_between(
    measure: Measure, sample: Sample, systems: Sequence[str], pair: Pair
) -> Comparison:
    (x, x_slots), (y, y_slots) = sample.group(pair[0]), sample.group(pair[1])
    names = systems[pair[0]], systems[pair[1]]
    effect = run(between_procedure(x_slots, y_slots), x, y)
    is_stratified = len({slot.tasks for slot in x_slots + y_slots}) > 1
    return Comparison(
        **asdict(effect),
        measure=measure,
        systems=names,
        paired=False,
        summaries=(summarise(names[0], x), summarise(names[1], y)),
        beside=(run(_pooled(x, y), x, y, name="pooled"),) if is_stratified else (),
        notes=tuple(_notes(effect, names, (len(x), len(y)), len(x) + len(y), "task")),
    )


def run(procedure: Procedure, x: Floats, y: Floats, name: str = "") -> Effect:
    test, shift = procedure.test(x, y), procedure.shift(x, y)
    return as_effect(name or procedure.name, procedure.n, test, shift)


def as_effect(name: str, n: int, test: RankTest, shift: Shift) -> Effect:
    return Effect(
        test=name,
        n=n,
        statistic=test.statistic,
        p=test.p,
        exact=test.exact,
        rank_biserial=test.rank_biserial,
        shift=shift.estimate,
        ci=shift.ci,
        ci_level=shift.level,
    )


def summarise(system: str, values: Floats) -> Summary:
    n = len(values)
    if not n:
        return Summary(system, 0, None, None, None, ())
    sd = float(values.std(ddof=1)) if n > 1 else None
    median, mean = float(np.median(values)), float(values.mean())
    return Summary(system, n, median, mean, sd, tuple(values.tolist()))


def _pooled(x: Floats, y: Floats) -> RankSum:
    return RankSum([0] * len(x), [0] * len(y))


def _tasks_are_uneven(layout: Layout) -> bool:
    return Counter(x.tasks for x, _ in layout) != Counter(y.tasks for _, y in layout)


def _notes(
    effect: Effect, systems: Sequence[str], counts: Sequence[int], available: int, nuisance: str
) -> Iterator[str]:
    """Why something is undefined or left out."""
    absent = [system for system, count in zip(systems, counts, strict=True) if not count]
    if absent:
        yield f"There are no values for {' or '.join(absent)}."
    elif not available:
        yield "Nobody has a value for both systems."
    elif effect.p is None:
        yield (
            f"The effect of the system cannot be told apart from that of the {nuisance}: "
            "too few of the sequences have participants."
        )
    else:
        if effect.n < available:
            yield (
                f"{available - effect.n} of {available} participants do not count in the test, "
                "because their order is unknown, or nobody had the same tasks and periods with "
                "the other system."
            )
        if effect.ci is None and effect.test == "adjusted-ranks":
            yield "Too few of the sequences have participants for a 95% interval."
        elif effect.ci is None:
            yield "There are too few participants for a 95% interval."
