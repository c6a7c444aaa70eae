"""Every participant's values on two systems, joined by a line when one person gave both."""

import numpy as np
from matplotlib.collections import LineCollection

from analysis.figures.plot import ACCENT, INK, MUTED, SECOND, Plot, canvas, fitted
from analysis.stats.results import Comparison
from analysis.stats.wording import format_number


def paired_plot(comparison: Comparison) -> Plot:
    figure, axes = canvas(2.9, 2.3, left=0.75, right=0.2, top=0.5, bottom=0.6)
    crowd = max(summary.n for summary in comparison.summaries)
    opacity = float(np.clip(4 / np.sqrt(crowd or 1), 0.15, 0.8))

    points = []
    for side, summary in enumerate(comparison.summaries):
        # Only the horizontal position is spread, so that tied values stay visible and true.
        spread = np.random.default_rng(0).uniform(-0.09, 0.09, summary.n)
        points.append(np.column_stack([side + spread, summary.values]))
        axes.plot(*points[-1].T, "o", color=(ACCENT, SECOND)[side], ms=4, mew=0, alpha=opacity)
        if summary.median is not None:
            axes.plot([side - 0.2, side + 0.2], [summary.median] * 2, color=INK, linewidth=2)
    if comparison.paired:
        lines = list(np.stack(points, axis=1))
        axes.add_collection(
            LineCollection(lines, colors=MUTED, lw=0.6, alpha=opacity / 2, zorder=1)
        )

    axes.set_xlim(-0.45, 1.45)
    axes.set_xticks([0, 1], [f"{fitted(s.system, 20, 2)}\nn = {s.n}" for s in comparison.summaries])
    axes.locator_params(axis="y", nbins=5)
    axes.set_title(fitted(comparison.measure.title, 40, 2), fontsize=10, y=1)

    medians = " and ".join(
        f"{format_number(summary.median)} for {summary.system}" for summary in comparison.summaries
    )
    return Plot(figure, f"Each participant’s {comparison.measure.title}. Medians: {medians}.")
