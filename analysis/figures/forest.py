"""Shifts with their intervals, on one axis for measures of any unit."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from analysis.figures.plot import ACCENT, MUTED, Plot, canvas, fitted, label_row
from analysis.stats.results import Comparison
from analysis.stats.wording import format_interval, format_number

ROW_HEIGHT = 0.36
WIDEST = 4.0


def forest_plot(comparisons: Sequence[Comparison]) -> Plot:
    """Each shift is drawn in standard deviations of its measure, and printed in its own unit."""
    rows = max(1, len(comparisons))
    figure, axes = canvas(3, rows * ROW_HEIGHT, left=2.8, right=1.9, top=0.2, bottom=0.75)
    pairs = {comparison.systems for comparison in comparisons}

    reach = 1.0
    for row, comparison in enumerate(comparisons):
        label = fitted(comparison.measure.title, 40, lines=2 if len(pairs) == 1 else 1)
        if len(pairs) > 1:
            label += "\n" + " − ".join(fitted(system, 18) for system in comparison.systems)
        label_row(axes, -0.03, row, label)
        label_row(axes, 1.03, row, _in_own_unit(comparison), MUTED)
        reach = max(reach, _draw_effect(axes, row, comparison))

    axes.axvline(0, color=MUTED, linewidth=0.8, zorder=0)
    axes.set(xlim=(-1.1 * reach, 1.1 * reach), ylim=(rows - 0.5, -0.5), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=6)
    first, second = pairs.pop() if len(pairs) == 1 else ("first", "second")
    axes.set_xlabel(
        f"← {fitted(second, 24)} higher | {fitted(first, 24)} higher →\n"
        "Shift in standard deviations, with 95% interval. Filled: significant after Holm."
    )

    found = sum(comparison.significant for comparison in comparisons)
    alt = f"Forest plot of shifts with their intervals: {found} of {len(comparisons)} significant."
    return Plot(figure, alt)


def _draw_effect(axes: Axes, row: int, comparison: Comparison) -> float:
    """Returns how far from zero the axis must reach. An effect past `WIDEST` ends in an arrow."""
    if comparison.shift is None:
        return 0.0
    spread = math.sqrt(sum((summary.sd or 0) ** 2 for summary in comparison.summaries) / 2)
    scaled = [
        value / spread if spread else math.copysign(math.inf if value else 0, value)
        for value in (comparison.shift, *(comparison.ci or ()))
    ]
    shift, *ci = (max(-WIDEST, min(WIDEST, value)) for value in scaled)

    axes.plot(ci, [row] * len(ci), color=ACCENT, linewidth=1.5)
    for value in scaled:
        if abs(value) > WIDEST:
            axes.plot(math.copysign(WIDEST * 1.05, value), row, "<>"[value > 0], color=ACCENT, ms=4)
    axes.plot(shift, row, "o", color=ACCENT, mfc=ACCENT if comparison.significant else "white")
    return max(map(abs, (shift, *ci)))


def _in_own_unit(comparison: Comparison) -> str:
    if comparison.shift is None:
        return "undefined"
    interval = f" ({format_interval(comparison.ci)})" if comparison.ci else ""
    return format_number(comparison.shift) + interval
