"""Power against the number of participants."""

from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.figures.plot import ACCENT, INK, MUTED, Plot, canvas
from analysis.planning.power import Plan


def power_plot(plan: Plan) -> Plot:
    figure, axes = canvas(4.4, 2.6, left=0.8, right=0.3, top=0.2, bottom=0.6)
    sizes = [point.participants for point in plan.curve]
    powers = [point.power for point in plan.curve]
    margins = [point.margin for point in plan.curve]

    axes.axhline(plan.assumptions.target, color=MUTED, linewidth=0.8, linestyle="--")
    axes.errorbar(sizes, powers, margins, fmt="o-", color=ACCENT, ms=3, lw=1.3, elinewidth=0.7)
    if plan.needed:
        point = plan.needed.participants, plan.needed.power
        axes.plot(*point, "o", color=INK, ms=7, zorder=3)
        axes.annotate(f"{point[0]:,} participants", point, (6, -16), textcoords="offset points")

    axes.set(xlim=(0, sizes[-1] * 1.05), ylim=(0, 1.03))
    axes.set(xlabel="Completed participants", ylabel="Power")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return Plot(figure, f"The power curve. {plan.summary}")
