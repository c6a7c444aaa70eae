from xml.etree import ElementTree

import pytest

from analysis.figures.forest import forest_plot
from analysis.figures.likert import LikertItem, likert_plot
from analysis.figures.paired import paired_plot
from analysis.stats.analyse import analyse
from analysis.stats.results import Measure
from tests.fixtures.tidy_tables import paired_table, unpaired_table

AWKWARD = "$\\bad{$ <b> é"


def texts(plot):
    assert plot.pdf.startswith(b"%PDF")
    return list(ElementTree.fromstring(plot.svg).itertext())


@pytest.mark.parametrize("table", [paired_table, unpaired_table])
@pytest.mark.parametrize("values", [[], [3], [3] * 7])
def test_any_comparison_can_be_drawn_and_its_label_stays_text(table, values):
    measures = [Measure("score", f"{AWKWARD}\x00")]
    comparisons = analyse(table(values, [2] * len(values)), measures, "AB").comparisons
    assert AWKWARD in texts(paired_plot(comparisons[0]))
    assert AWKWARD in texts(forest_plot(comparisons))


def test_a_paired_plot_joins_each_participants_own_values():
    plot = paired_plot(analyse(paired_table([1, None, 3], [5, 6, 2])).comparisons[0])
    lines = plot.figure.axes[0].collections[0].get_segments()
    assert [line[:, 1].tolist() for line in lines] == [[1, 5], [3, 2]]


@pytest.mark.parametrize(
    ("counts", "span"), [([1, 0, 2, 0, 7], (-20, 80)), ([1, 2, 0, 1], (-75, 25))]
)
def test_likert_bars_diverge_from_the_middle_of_the_scale(counts, span):
    items = [LikertItem(AWKWARD, {"A": counts, "B": [0] * len(counts)})]
    plot = likert_plot("SUS", [str(option) for option in range(len(counts))], items)
    edges = [x for box in plot.figure.axes[0].collections[0].get_paths() for x, _ in box.vertices]
    assert (min(edges), max(edges)) == span
    assert AWKWARD in texts(plot)
