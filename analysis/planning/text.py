"""An analysis as plain text, for a terminal."""

from collections.abc import Iterator

from analysis.stats.results import PRIMARY, Analysis, Comparison
from analysis.stats.wording import (
    check_finding,
    finding,
    format_correlation,
    format_interval,
    format_number,
    format_p,
    format_statistic,
    headline,
    left_out,
    p_equals,
)


def as_text(analysis: Analysis) -> str:
    lines = [headline(analysis)]
    for family, comparisons in analysis.families.items():
        for comparison in comparisons:
            suffix = "" if family == PRIMARY else " (exploratory)"
            lines += ["", f"{comparison.measure.title}: {' − '.join(comparison.systems)}{suffix}"]
            lines += [f"  {line}" for line in _details(comparison)]
    if further := list(_further_tests(analysis)):
        lines += ["", "Further tests", *(f"  {line}" for line in further)]
    # A cell of the file must not be able to send the terminal an escape sequence.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _details(comparison: Comparison) -> Iterator[str]:
    yield finding(comparison)
    for s in comparison.summaries:
        median, mean, sd = map(format_number, (s.median, s.mean, s.sd))
        yield f"{s.system}: n = {s.n}, median {median}, mean {mean}, SD {sd}"
    if omitted := left_out(comparison):
        yield omitted
    for effect in (comparison, *comparison.beside):
        if effect.p is not None:
            role = "" if effect is comparison else "For reference, "
            interval = f" ({format_interval(effect.ci)})" if effect.ci else ""
            yield (
                f"{role}{effect.test_name}: {p_equals(effect.p)}, shift "
                f"{format_number(effect.shift)}{interval}, "
                f"rank-biserial {format_correlation(effect.rank_biserial)}"
            )
    if comparison.p is not None:
        yield from comparison.notes


def _further_tests(analysis: Analysis) -> Iterator[str]:
    for test in analysis.omnibus:
        yield (
            f"{test.measure.title}, all systems ({test.test_name}): {format_statistic(test)}, "
            f"{p_equals(test.p)}, after Holm {format_p(test.p_holm)}"
        )
    for check in analysis.checks:
        yield f"{check.measure.title}, {check.kind} ({p_equals(check.p)}): {check_finding(check)}"
    for model in analysis.cross_checks:
        if model.problem:
            yield f"{model.measure.title}, linear model: {model.problem}"
        for contrast in model.contrasts:
            yield (
                f"{model.measure.title}, linear model of {' − '.join(contrast.systems)}: "
                f"{format_number(contrast.estimate)} ({format_interval(contrast.ci)}), "
                f"{p_equals(contrast.p)}"
            )
