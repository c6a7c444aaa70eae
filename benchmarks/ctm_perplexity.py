"""Plot the held-out perplexity of LDA and CTM against the number of topics.

python -m benchmarks.ctm_perplexity PAPERS.jsonl.xz docs/images/lda-ctm-perplexity.svg
"""

import argparse
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

import lda
from benchmarks import corpus
from lda.evaluation import held_out_perplexity

TEST_DOCUMENTS, SMALL_CORPUS = 2000, 2000
STYLES = {"LDA": ("#0072b2", "o", "-"), "CTM": ("#d55e00", "s", "--")}


def measure(name: str, train: Any, test: Any, topics: list[int], sweeps: int) -> list[float]:
    scores = []
    for n_topics in topics:
        model = getattr(lda, name)(n_topics, n_sweeps=sweeps).fit(train)
        scores.append(held_out_perplexity(model, test))
        print(
            f"{train.shape[0]} abstracts, {name}, {n_topics} topics: {scores[-1]:.0f}", flush=True
        )
    return scores


def plot(path: Path, topics: list[int], scores: dict[int, dict[str, list[float]]]) -> None:
    """One panel for each size of training set."""
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, (size, curves) in zip(figure.subplots(1, 2), scores.items(), strict=True):
        for name, (colour, marker, line) in STYLES.items():
            axes.plot(topics, curves[name], color=colour, marker=marker, linestyle=line, label=name)
        axes.set(title=f"Trained on {size:,} abstracts", xscale="log", xlabel="Topics")
        axes.set_ylabel("Held-out perplexity (lower is better)")
        axes.set_xticks(topics, map(str, topics))
        axes.minorticks_off()
        axes.grid(alpha=0.25)
        axes.legend(frameon=False)

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("plot", type=Path)
    parser.add_argument("--topics", type=int, nargs="+", default=[10, 25, 50, 100, 200])
    parser.add_argument("--sweeps", type=int, default=300)
    args = parser.parse_args()

    counts, scores = corpus.load(args.papers)[0], {}
    for size in (counts.shape[0] - TEST_DOCUMENTS, SMALL_CORPUS):
        split = corpus.hold_out(counts, size, TEST_DOCUMENTS)
        scores[size] = {name: measure(name, *split, args.topics, args.sweeps) for name in STYLES}
    plot(args.plot, args.topics, scores)


if __name__ == "__main__":
    main()
