"""Time lda.LDA beside tomotopy or MALLET: the same tokens, priors and number of sweeps.

python -m benchmarks.sampler PAPERS.jsonl.xz [--mallet PATH_TO_MALLET]

The two take turns, and each is given its fastest time, as other work on a machine only adds to it.
"""

import argparse
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import tomotopy

import lda
from benchmarks import corpus
from benchmarks.topic_quality import neutral_perplexity, topics_of_tomotopy

ALPHA, BETA = 0.1, 0.001
ABSTRACTS_IN_A_LONG_DOCUMENT = 40

Fit = tuple[np.ndarray, float]  # The topics, and the seconds that they took.


def fit_ours(counts: Any, n_topics: int, sweeps: int, threads: int) -> Fit:
    model = lda.LDA(
        n_topics, n_sweeps=sweeps, alpha=ALPHA, beta=BETA, optimize_priors=False, n_threads=threads
    )
    start = time.perf_counter()
    model.fit(counts)
    return model.topic_word_.astype(float), time.perf_counter() - start


def fit_tomotopy(counts: Any, n_topics: int, sweeps: int, threads: int) -> Fit:
    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=BETA, seed=1)
    model.optim_interval = 0
    for words in corpus.word_lists(counts):
        model.add_doc(words)
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        model.train(sweeps, workers=threads)
    seconds = time.perf_counter() - start
    return topics_of_tomotopy(model, n_topics, counts.shape[1]), seconds


def fit_mallet(mallet: Path, counts: Any, n_topics: int, sweeps: int, threads: int) -> Fit:
    """Times from the end of MALLET's set-up to its last sweep, so Java's start is not counted."""
    with tempfile.TemporaryDirectory() as name:
        text, data, result = (Path(name) / file for file in ("text", "data", "result"))
        lines = (f"{i} x {' '.join(words)}\n" for i, words in enumerate(corpus.word_lists(counts)))
        text.write_text("".join(lines))
        options = ["--input", text, "--output", data, "--keep-sequence", "--token-regex", "[0-9]+"]
        subprocess.run([mallet, "import-file", *options], check=True)

        settings = {
            "input": data,
            "num-topics": n_topics,
            "num-iterations": sweeps,
            "num-threads": threads,
            "alpha": ALPHA * n_topics,  # MALLET takes the sum.
            "beta": BETA,
            "random-seed": 1,
            "show-topics-interval": 0,
            "word-topic-counts-file": result,
        }
        options = [str(part) for key, value in settings.items() for part in (f"--{key}", value)]
        command = [mallet, "train-topics", *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            times = {line.partition(":")[0]: time.perf_counter() for line in run.stderr or []}

        topic_word = np.full((n_topics, counts.shape[1]), BETA)
        for _, word, *pairs in map(str.split, result.read_text().splitlines()):
            for topic, count in (map(int, pair.split(":")) for pair in pairs):
                topic_word[topic, int(word)] += count
    return topic_word, times["Total time"] - times["total tokens"]


def compare(peer: Callable[..., Fit], turns: int, train: Any, test: Any, *settings: int) -> str:
    fits = [(fit_ours(train, *settings), peer(train, *settings)) for _ in range(turns)]
    (ours, our_seconds), (theirs, their_seconds) = (
        min(side, key=lambda fit: fit[1]) for side in zip(*fits, strict=True)
    )
    ratio = neutral_perplexity(ours, test) / neutral_perplexity(theirs, test)
    speedup = their_seconds / our_seconds
    return f"{our_seconds:.2f} | {their_seconds:.2f} | {speedup:.1f}x | {ratio:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--mallet", type=Path, help="compare with this program, not tomotopy")
    parser.add_argument("--kinds", nargs="+", choices=["abstracts", "long"])
    parser.add_argument("--abstracts", type=int, default=10_000, help="how many to train on")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 200, 1000])
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()

    counts, size = corpus.load(args.papers)[0], ABSTRACTS_IN_A_LONG_DOCUMENT
    corpora = {
        "abstracts": corpus.hold_out(counts, args.abstracts, 500),
        "long": corpus.hold_out(corpus.long_documents(counts, size), args.abstracts // size, 15),
    }
    peer = partial(fit_mallet, args.mallet) if args.mallet else fit_tomotopy
    fit_ours(counts[:100], 2, 1, 1)  # Loads the kernels.

    print("documents | tokens | topics | threads | ours, s | peer, s | speed-up | perplexity ratio")
    for kind, n_topics, threads in product(args.kinds or corpora, args.topics, args.threads):
        train, test = corpora[kind]
        figures = compare(peer, args.turns, train, test, n_topics, args.sweeps, threads)
        print(f"{kind} | {train.sum()} | {n_topics} | {threads} | {figures}", flush=True)


if __name__ == "__main__":
    main()
