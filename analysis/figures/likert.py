"""Diverging stacked bars (Heiberger and Robbins, 2014): disagreement to the left of the centre."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from analysis.figures.plot import ACCENT, FAINT, MUTED, SECOND, Plot, canvas, fitted, label_row

BAR_HEIGHT = 0.2
GAP_IN_BARS = 0.8
COLOURS = LinearSegmentedColormap.from_list("likert", [ACCENT, FAINT, SECOND])


@dataclass(frozen=True)
class LikertItem:
    text: str
    counts: Mapping[str, Sequence[int]]
    """For each system, how many people chose each option."""


def likert_plot(title: str, options: Sequence[str], items: Sequence[LikertItem]) -> Plot:
    """The items share `options`, lowest first."""
    bars = sum(len(item.counts) + GAP_IN_BARS for item in items) or 1
    figure, axes = canvas(3.2, bars * BAR_HEIGHT, left=3, right=1.5, top=0.55, bottom=0.5)
    colours = COLOURS(np.linspace(0, 1, len(options)))

    boxes, row = [], GAP_IN_BARS / 2 + 0.5
    for item in items:
        middle = row + (len(item.counts) - 1) / 2
        label_row(axes, -0.03, middle, fitted(item.text, 44, lines=len(item.counts) + 1))
        for system, counts in item.counts.items():
            boxes += _boxes(counts, row)
            label_row(axes, 1.02, row, f"{fitted(system, 15)} ({sum(counts)})", MUTED)
            row += 1
        row += GAP_IN_BARS
    axes.add_collection(PolyCollection(boxes, facecolors=colours, linewidths=0))

    axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set(xlim=(-100, 100), ylim=(bars, 0), yticks=[], xlabel="Share of answers")
    axes.set_xticks([-100, -50, 0, 50, 100], ["100%", "50%", "0", "50%", "100%"])
    axes.spines["left"].set_visible(False)
    figure.legend(
        [Patch(color=colour) for colour in colours],
        [fitted(option, 18) for option in options],
        loc="upper center",
        ncols=len(options) if len(options) <= 5 else (len(options) + 1) // 2,
        fontsize=8.5,
        handlelength=1,
        columnspacing=1.2,
    )
    return Plot(figure, f"Diverging bars of the answers to each item of {title}, by system.")


def _boxes(counts: Sequence[int], row: float) -> list[list[tuple[float, float]]]:
    """A rectangle for each option. A middle option straddles the centre."""
    edges = np.cumsum([0, *counts]) * 100 / (sum(counts) or 1)
    edges -= (edges[len(counts) // 2] + edges[(len(counts) + 1) // 2]) / 2
    top, bottom = row - 0.42, row + 0.42
    return [
        [(left, top), (right, top), (right, bottom), (left, bottom)]
        for left, right in pairwise(edges)
    ]
