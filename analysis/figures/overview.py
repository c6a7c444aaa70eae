"""The plots of a whole analysis, by file name."""

from django.utils.text import slugify

from analysis.figures.forest import forest_plot
from analysis.figures.paired import paired_plot
from analysis.figures.plot import Plot
from analysis.stats.results import Analysis

FOREST_ROWS = 60


def overview_plots(analysis: Analysis, most_pairs: int | None = None) -> dict[str, Plot]:
    """The forest plot, in parts if it is long, then a plot for each comparison, primary first."""
    ordered = [comparison for family in analysis.families.values() for comparison in family]
    plots = {}
    for part, start in enumerate(range(0, len(ordered), FOREST_ROWS), start=1):
        name = "forest" if part == 1 else f"forest-{part}"
        plots[name] = forest_plot(ordered[start : start + FOREST_ROWS])
    for number, comparison in enumerate(ordered[:most_pairs], start=1):
        plots[slugify(f"{number} {comparison.measure.name}")[:60]] = paired_plot(comparison)
    return plots
