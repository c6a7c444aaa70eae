"""Results as tables of plain text, ready to be set as HTML or LaTeX."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from analysis.stats.results import Analysis, Comparison, Effect
from analysis.stats.wording import (
    UNDEFINED,
    check_finding,
    footnotes,
    format_correlation,
    format_interval,
    format_number,
    format_p,
    format_statistic,
    left_out,
)


class Strong(str):
    """A cell that is set in bold."""

    is_strong = True


@dataclass(frozen=True)
class Table:
    """A row's first cell is its heading. A cell may have several lines."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Collection[int] = ()
    """The columns that are set to the right, counted from 0."""
    notes: Sequence[str] = ()


def comparison_table(comparisons: Sequence[Comparison], caption: str) -> Table:
    """One family of comparisons."""
    header = ("Measure", "System", "n", "Median", "Mean (SD)", "Shift\n(95% interval)", "r", "p")
    key = "The shift and r, the rank-biserial correlation, are the first system minus the second."
    return Table(
        caption,
        (*header, "p after Holm"),
        [_comparison_row(comparison) for comparison in comparisons],
        numeric=range(2, 9),
        notes=[key, *footnotes(comparisons)],
    )


def beside_table(comparisons: Sequence[Comparison], caption: str) -> Table:
    rows = [
        (
            comparison.measure.title,
            " − ".join(comparison.systems),
            effect.test_name,
            _shift(effect, " "),
            format_correlation(effect.rank_biserial),
            format_p(effect.p),
        )
        for comparison in comparisons
        for effect in comparison.beside
    ]
    header = ("Measure", "Systems", "Test", "Shift (95% interval)", "r", "p, uncorrected")
    note = "These tests ignore part of the design, and decide nothing."
    return Table(caption, header, rows, numeric=(3, 4, 5), notes=[note])


def omnibus_table(analysis: Analysis) -> Table:
    rows = [
        (
            test.measure.title + ("" if test.measure.is_primary else " (exploratory)"),
            test.test_name,
            str(test.n),
            format_statistic(test),
            format_p(test.p),
            format_p(test.p_holm),
        )
        for test in analysis.omnibus
    ]
    header = ("Measure", "Test", "n", "Statistic", "p", "p after Holm")
    return Table("Tests of all the systems at once", header, rows, numeric=(2, 3, 4, 5))


def check_table(analysis: Analysis) -> Table:
    rows = [
        (check.measure.title, check.kind.capitalize(), format_p(check.p), check_finding(check))
        for check in analysis.checks
    ]
    header = ("Measure", "Check", "p, uncorrected", "Reading")
    return Table("Checks of the design", header, rows, numeric=(2,))


def model_table(analysis: Analysis) -> Table:
    models = analysis.cross_checks
    return Table(
        "Cross-check by a linear model",
        ("Measure", "Systems", "Mean difference (95% interval)", "p, uncorrected"),
        list(_model_rows(analysis)),
        numeric=(2, 3),
        notes=[
            *(f"{model.model}." for model in models[:1]),
            *(f"{model.measure.title}: {model.problem}" for model in models if model.problem),
        ],
    )


def _comparison_row(comparison: Comparison) -> tuple[str, ...]:
    summaries = comparison.summaries
    verdict = format_p(comparison.p_holm)
    if comparison.significant:
        verdict = Strong(f"{verdict}\n{comparison.higher} higher")
    return (
        f"{comparison.measure.title}\n{left_out(comparison)}".strip(),
        "\n".join(s.system for s in summaries),
        "\n".join(str(s.n) for s in summaries),
        "\n".join(format_number(s.median) for s in summaries),
        "\n".join(f"{format_number(s.mean)} ({format_number(s.sd)})" for s in summaries),
        _shift(comparison, "\n"),
        format_correlation(comparison.rank_biserial),
        format_p(comparison.p),
        verdict,
    )


def _shift(effect: Effect, gap: str) -> str:
    interval = f"{gap}({format_interval(effect.ci)})" if effect.ci else ""
    return format_number(effect.shift) + interval


def _model_rows(analysis: Analysis) -> Iterator[tuple[str, ...]]:
    for model in analysis.cross_checks:
        if model.problem:
            yield model.measure.title, *[UNDEFINED] * 3
        for contrast in model.contrasts:
            size = f"{format_number(contrast.estimate)} ({format_interval(contrast.ci)})"
            yield model.measure.title, " − ".join(contrast.systems), size, format_p(contrast.p)
