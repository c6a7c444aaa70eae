"""The plots by which a model is judged, as SVG."""

import io
from collections import defaultdict
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from search.topic_models.comparison import Comparison, Score
from search.topic_models.reader import Model
from search.topic_models.word_counts import WordCounts

_ACCENT, _GREY = "#8e2a63", "#8d8791"
_SERIES = [(_ACCENT, "o"), ("#0072b2", "s"), ("#009e73", "^"), ("#d55e00", "D")]
_MAX_TICKS = 8


def plot_word_counts(words: WordCounts) -> bytes:
    """Figure 25, with the limits and the words that the settings leave out."""
    figure, (axes,) = _figure(1)
    for chosen, colour, name in ((words.kept, _ACCENT, "kept"), (~words.kept, _GREY, "left out")):
        terms = chosen & (words.counts > 0)
        x, y = np.unique([words.paper_counts[terms], words.counts[terms]], axis=1)
        axes.plot(x, y, ".", color=colour, markersize=4, alpha=0.6, label=name, rasterized=True)

    most_papers = (words.settings.max_share or 1) * len(words.corpus.training)
    axes.axvline(words.settings.min_papers or 1, color=_GREY, linestyle="--", label="limits")
    axes.axvline(most_papers, color=_GREY, linestyle="--")
    axes.update_datalim([(1, 1), (10, 10)])  # A logarithmic axis needs a range, even with no words.
    axes.set(xscale="log", yscale="log", xlabel="Papers with the word", ylabel="Uses of the word")
    _plain_numbers(axes.xaxis)
    _plain_numbers(axes.yaxis)
    axes.legend(loc="lower right", markerscale=2.5)
    return _svg(figure)


def plot_trace(model: Model) -> bytes:
    figure, (axes,) = _figure(1)
    sweeps, log_likelihood = model.diagnostic("trace").T
    axes.plot(sweeps, log_likelihood, color=_ACCENT, marker=".", markersize=4)
    axes.set(xlabel="Sweep", ylabel="Log-likelihood per word")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    # The leap from the random start would flatten the rest, which is what one looks at.
    later = log_likelihood[len(sweeps) // 10 :]
    if spread := np.ptp(later):
        axes.set_ylim(later.min() - spread / 2, later.max() + spread / 10)
    return _svg(figure)


def plot_comparison(comparison: Comparison) -> bytes:
    """Perplexity and coherence against the number of topics, a line for each kind of model."""
    figure, (fit, coherence) = _figure(2)
    kinds: dict[str, list[Score]] = defaultdict(list)
    for score in sorted(comparison.scores, key=lambda score: score.record.n_topics):
        kinds[score.record.get_kind_display()].append(score)

    for (kind, scores), (colour, marker) in zip(sorted(kinds.items()), cycle(_SERIES)):
        x = np.array([score.record.n_topics for score in scores])
        for axes, values in (
            (fit, [score.perplexity or np.nan for score in scores]),
            (coherence, [score.record.coherence for score in scores]),
        ):
            means = [np.mean(np.array(values)[x == n_topics]) for n_topics in x]
            axes.plot(x, means, color=colour)
            axes.plot(x, values, marker, color=colour, label=kind)

    counts = sorted({score.record.n_topics for score in comparison.scores})
    for axes, name in ((fit, "Held-out perplexity (lower"), (coherence, "Mean coherence (higher")):
        axes.set(xscale="log", xlabel="Topics", title=f"{name} is better)")
        axes.set_xticks(counts[:: len(counts) // _MAX_TICKS + 1])
        axes.minorticks_off()
        _plain_numbers(axes.xaxis)
    coherence.legend()
    return _svg(figure)


def _figure(columns: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(6, 4) if columns == 1 else (12, 4.2))
    figure.set_layout_engine("constrained", w_pad=0.15, h_pad=0.15)
    all_axes = list(figure.subplots(1, columns, squeeze=False)[0])
    for axes in all_axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    return figure, all_axes


def _plain_numbers(axis: Axis) -> None:
    # The default labels of a logarithmic axis go through a parser that is not thread-safe.
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axis.set_minor_formatter(NullFormatter())


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", dpi=160, metadata={"Date": None})
    return buffer.getvalue()
