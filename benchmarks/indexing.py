"""Ingesting, cleaning and indexing a corpus, against bm25s tokenising and indexing it.

Usage: python -m benchmarks.indexing PAPERS.jsonl[.xz] [--no-train]

Berrypick is timed as whole commands, with start-up, reading the file and writing to disk. bm25s
is timed on text that is already in memory. Both use one thread, and the ratio is of CPU time.
Then `train` runs with its defaults, for its memory.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.commands import measure

MAX_RATIO = 3
MAX_TRAINING_MB = 1000


def time_bm25s(path: Path) -> float:
    import bm25s
    import Stemmer

    from benchmarks.corpus import read_papers

    texts = [f"{p['title']} {p['abstract']} {' '.join(p['authors'])}" for p in read_papers(path)]
    began = time.process_time()
    stemmer = Stemmer.Stemmer("porter")
    tokens = bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)
    bm25s.BM25().index(tokens, show_progress=False)
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--no-train", action="store_true")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        measure(home, "migrate")
        ingest = measure(home, "ingest", "indexed", arguments.papers)
        index = measure(home, "vocabulary", "indexed")  # It builds the index that it needs.
        print(f"ingest: {ingest}\nindex: {index}", flush=True)

        training_mb = 0.0
        if not arguments.no_train:
            measure(home, "ingest", "trained", arguments.papers)
            train = measure(home, "train", "trained")
            training_mb = train.peak_mb
            print(f"train, indexing included: {train}", flush=True)

    peer = time_bm25s(arguments.papers)
    ratio = (ingest.cpu_seconds + index.cpu_seconds) / peer
    print(f"bm25s: {peer:.1f} s of CPU. Ingesting and indexing take {ratio:.2f} times as long.")
    if ratio > MAX_RATIO or training_mb > MAX_TRAINING_MB:
        sys.exit(f"Missed: at most {MAX_RATIO} times, and {MAX_TRAINING_MB} MB for training.")


if __name__ == "__main__":
    main()
