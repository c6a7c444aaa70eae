"""Plot the held-out perplexity of LDA and CTM against the number of topics.

python benchmarks/ctm_perplexity.py PAPERS.jsonl.xz docs/reference/lda-ctm-perplexity.svg
"""

import argparse
from pathlib import Path

import corpus
import matplotlib
from matplotlib.figure import Figure

import lda
from lda.evaluation import held_out_perplexity

TEST_DOCUMENTS, SMALL_CORPUS = 2000, 2000
STYLES = {"LDA": ("#0072b2", "o", "-"), "CTM": ("#d55e00", "s", "--")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("plot", type=Path)
    parser.add_argument("--topics", type=int, nargs="+", default=[10, 25, 50, 100, 200, 400])
    parser.add_argument("--sweeps", type=int, default=300)
    args = parser.parse_args()

    counts = corpus.load(args.papers)[0]
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, size in zip(figure.subplots(1, 2), [counts.shape[0], SMALL_CORPUS], strict=True):
        train, test = corpus.hold_out(counts, size, TEST_DOCUMENTS)
        for name, (colour, marker, line) in STYLES.items():
            models = (getattr(lda, name)(k, n_sweeps=args.sweeps).fit(train) for k in args.topics)
            scores = [held_out_perplexity(model, test) for model in models]
            print(train.shape[0], name, *(f"{score:.0f}" for score in scores), flush=True)
            axes.plot(args.topics, scores, color=colour, marker=marker, linestyle=line, label=name)

        axes.set(title=f"Trained on {train.shape[0]:,} abstracts", xscale="log", xlabel="Topics")
        axes.set_ylabel("Held-out perplexity (lower is better)")
        axes.set_xticks(args.topics, map(str, args.topics))
        axes.minorticks_off()
        axes.grid(alpha=0.25)
        axes.legend(frameon=False)

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(args.plot, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
