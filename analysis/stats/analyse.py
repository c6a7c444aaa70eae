"""From the tidy table to comparisons: the one path that the report, `compare` and `power` share."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from analysis.stats.checks import check_between, check_within
from analysis.stats.layout import Sample, centre_within, nuisance_terms, positions_by_key
from analysis.stats.mixed import cross_check
from analysis.stats.multiplicity import benjamini_hochberg, holm
from analysis.stats.omnibus import OmnibusTest, adjusted_friedman, friedman, kruskal_wallis
from analysis.stats.pairs import compare_between, compare_within
from analysis.stats.results import (
    Analysis,
    Check,
    Comparison,
    CrossCheck,
    Design,
    Measure,
    Omnibus,
)
from analysis.stats.tidy import TidyTable
from jobs.progress import Progress, silent

Tested = TypeVar("Tested", Comparison, Omnibus)


def analyse(
    table: pd.DataFrame,
    measures: Sequence[Measure] | None = None,
    systems: Sequence[str] | None = None,
    design: Design | None = None,
    *,
    unpaired: bool = False,
    diagnostics: bool = True,
    progress: Progress = silent,
) -> Analysis:
    """Compare every pair of systems on every measure.

    `table` has the columns participant, system, measure and value, and task and period where they
    are known. Measures, systems and design default to what it shows, with every measure primary.
    `unpaired` adds the rank-sum test that ignores the pairing. `diagnostics` adds the order, task
    and carry-over checks and the linear model, for the primary measures.
    """
    tidy = TidyTable(table, systems)
    systems, design = tidy.systems, design or tidy.design
    if measures is None:
        measures = [Measure(name) for name in tidy.measures]

    comparisons: list[Comparison] = []
    omnibus: list[Omnibus] = []
    checks: list[Check] = []
    models: list[CrossCheck] = []
    for done, measure in enumerate(measures):
        progress("Comparing the systems", done, len(measures))
        sample = tidy.sample(measure.name)
        for pair in combinations(range(len(systems)), 2):
            if design == "within":
                comparisons.append(compare_within(measure, sample, systems, pair, unpaired))
            else:
                comparisons.append(compare_between(measure, sample, systems, pair))

        # A system that cannot produce this measure must not make everyone incomplete.
        present = np.flatnonzero(~np.isnan(sample.values).all(axis=0)).tolist()
        if len(present) > 2:
            omnibus.append(_omnibus(measure, sample, systems, present, design))
        if diagnostics and measure.is_primary and len(present) > 1:
            checks += _checks(measure, sample, systems, present, design)
            models.append(cross_check(measure, sample, systems, design))

    return Analysis(
        design,
        systems,
        tidy.n,
        _adjust(comparisons),
        _adjust(omnibus),
        tuple(checks),
        tuple(models),
    )


def _omnibus(
    measure: Measure, sample: Sample, systems: Sequence[str], present: list[int], design: Design
) -> Omnibus:
    name, n, test = (_within if design == "within" else _between)(sample, present)
    return Omnibus(
        measure=measure,
        systems=tuple(systems[s] for s in present),
        test=name,
        n=n,
        statistic=test.statistic,
        df=test.df,
        p=test.p,
        exact=test.exact,
        kendall_w=test.kendall_w,
    )


def _within(sample: Sample, present: list[int]) -> tuple[str, int, OmnibusTest]:
    complete = sample.complete(present)
    n, k = complete.values.shape
    terms = list(nuisance_terms(complete.layout).values())
    if not n or np.allclose(centre_within(np.hstack(terms), k), 0):
        return "friedman", n, friedman(complete.values)
    system = np.tile(np.eye(k), (n, 1))
    return "adjusted-friedman", n, adjusted_friedman(complete.values, system, terms)


def _between(sample: Sample, present: list[int]) -> tuple[str, int, OmnibusTest]:
    strata = sample.by_task(present)
    n = sum(len(group) for groups in strata for group in groups)
    return "kruskal-wallis", n, kruskal_wallis(strata)


def _checks(
    measure: Measure, sample: Sample, systems: Sequence[str], present: list[int], design: Design
) -> list[Check]:
    if design == "between":
        return list(check_between(measure, sample, systems))
    complete = sample.complete(present)
    if not complete.layout:
        return []
    return list(check_within(measure, complete, [systems[s] for s in present]))


def _adjust(results: list[Tested]) -> tuple[Tested, ...]:
    adjusted = list(results)
    for members in positions_by_key(result.measure.family for result in results).values():
        ps = [results[member].p for member in members]
        for member, p_holm, p_bh in zip(members, holm(ps), benjamini_hochberg(ps), strict=True):
            adjusted[member] = replace(results[member], p_holm=p_holm, p_bh=p_bh)
    return tuple(adjusted)
