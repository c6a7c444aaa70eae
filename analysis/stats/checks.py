"""Did the order, the task or the previous system matter? The tests allow for the first two."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Literal

import numpy as np

from analysis.stats.layout import Layout, Sample, indicators, nuisance_terms
from analysis.stats.omnibus import adjusted_friedman, kruskal_wallis
from analysis.stats.pairs import as_effect, run
from analysis.stats.procedures import Crossover, has_order
from analysis.stats.ranks import Floats
from analysis.stats.results import Check, Measure
from analysis.stats.shifts import unpaired_shift
from analysis.stats.wilcoxon import rank_sum

Kind = Literal["order", "task", "carry-over"]

MAX_TASK_SETS = 200


def check_within(measure: Measure, sample: Sample, systems: Sequence[str]) -> Iterator[Check]:
    """`sample` holds complete participants only."""
    if len(systems) > 2:
        for kind, term in _terms(sample.layout).items():
            if term.shape[1] > 1:
                yield _model_check(measure, sample, kind)
        return

    if any(has_order(row) for row in sample.layout):
        yield _order_check(measure, sample)
        yield _carry_over_check(measure, sample, systems)
    tasks = sorted({slot.tasks for row in sample.layout for slot in row})
    if len(tasks) == 2 and all(tasks):
        yield _task_check(measure, sample, tasks)
    elif len(tasks) > 2:
        yield _model_check(measure, sample, "task")


def check_between(measure: Measure, sample: Sample, systems: Sequence[str]) -> Iterator[Check]:
    by_task = sample.by_task(range(len(systems)))
    if not 2 <= len(by_task) <= MAX_TASK_SETS:
        return
    test = kruskal_wallis(list(zip(*by_task, strict=True)))
    n = sum(len(group) for groups in by_task for group in groups)
    yield Check(
        measure=measure, kind="task", test="kruskal-wallis", n=n, statistic=test.statistic, p=test.p
    )


def _order_check(measure: Measure, sample: Sample) -> Check:
    """Koch's test with the roles exchanged: the periods are compared, and the systems are not."""
    strata = [
        (row[0].tasks, row[1].tasks) if has_order(row) else i for i, row in enumerate(sample.layout)
    ]
    effect = _exchanged(sample, [x < y for x, y in sample.layout], strata)
    return Check(**effect, measure=measure, kind="order", contrast="first period minus second")


def _task_check(measure: Measure, sample: Sample, tasks: Sequence[tuple[str, ...]]) -> Check:
    strata = [
        (x.periods, y.periods) if x.tasks != y.tasks else i
        for i, (x, y) in enumerate(sample.layout)
    ]
    effect = _exchanged(sample, [x.tasks < y.tasks for x, y in sample.layout], strata)
    contrast = " minus ".join(" and ".join(names) for names in tasks)
    return Check(**effect, measure=measure, kind="task", contrast=contrast)


def _exchanged(sample: Sample, x_first: Sequence[bool], strata: Sequence) -> dict:
    x, y = sample.values.T
    first, second = np.where(x_first, x, y), np.where(x_first, y, x)
    return asdict(run(Crossover(x_first, strata), first, second, name="rank-sum"))


def _carry_over_check(measure: Measure, sample: Sample, systems: Sequence[str]) -> Check:
    crossover = Crossover.of(sample.layout)
    totals = crossover.split_by_order(sample.values.sum(axis=1))
    effect = as_effect("rank-sum", crossover.n, rank_sum(totals), unpaired_shift(totals))
    contrast = f"totals after starting with {systems[0]} minus {systems[1]}"
    return Check(**asdict(effect), measure=measure, kind="carry-over", contrast=contrast)


def _model_check(measure: Measure, sample: Sample, kind: Kind) -> Check:
    n, k = sample.values.shape
    terms = _terms(sample.layout)
    others = [terms[other] for other in ("order", "task") if other != kind]
    test = adjusted_friedman(sample.values, terms[kind], [np.tile(np.eye(k), (n, 1)), *others])
    return Check(
        measure=measure,
        kind=kind,
        test="adjusted-friedman",
        n=n,
        statistic=test.statistic,
        p=test.p,
    )


def _terms(layout: Layout) -> dict[Kind, Floats]:
    previous = []
    for row in layout:
        order = sorted((s for s, slot in enumerate(row) if slot.periods), key=row.__getitem__)
        before = dict(zip(order[1:], order, strict=False))
        previous += [[before[s]] if s in before else [] for s in range(len(row))]
    nuisance = nuisance_terms(layout)
    return {
        "order": nuisance["period"],
        "task": nuisance["task"],
        "carry-over": indicators(previous),
    }
