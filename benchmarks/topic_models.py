"""Time CTM, PAM and AuthorTopic in reaching the held-out perplexity that their peers reach.

    python -m benchmarks.topic_models PAPERS.jsonl.xz

Each peer trains for a fixed time, and is scored along the way with its own inference and with a
neutral one, whichever suits it better. The target is 1% above the best score that it reaches.
Its time is that of its first score within the target; ours is that of the shortest whole fit.
"""

import argparse
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import tomotopy
from gensim.matutils import Sparse2Corpus
from gensim.models import AuthorTopicModel

import lda
from benchmarks import corpus
from benchmarks.topic_quality import neutral_perplexity, topics_of_tomotopy
from lda.evaluation import held_out_perplexity, perplexity, split_documents

SUPER_TOPICS, THREADS, TEST_DOCUMENTS = 7, 2, 300
SWEEPS = [10, 15, 20, 30, 45, 70, 100, 150, 220, 330, 500, 750]


class Tomotopy:
    def __init__(self, name: str, n_topics: int, train: Any, authors: Any) -> None:
        self.n_topics, self.is_pam = n_topics, name == "PAM"
        if self.is_pam:
            self.model = tomotopy.PAModel(k1=SUPER_TOPICS, k2=n_topics, seed=1)
        else:
            self.model = tomotopy.CTModel(k=n_topics, seed=1)
        for words in corpus.word_lists(train):
            self.model.add_doc(words)

    def train(self) -> None:
        with warnings.catch_warnings(action="ignore"):
            self.model.train(5, workers=THREADS)

    def score(self, test: Any) -> float:
        topic_word = topics_of_tomotopy(self.model, self.n_topics, test.shape[1])
        seen, unseen = split_documents(test)
        documents = [self.model.make_doc(words) for words in corpus.word_lists(seen)]
        self.model.infer(documents, workers=THREADS)
        mixtures = [
            d.get_sub_topic_dist() if self.is_pam else d.get_topic_dist() for d in documents
        ]
        own = perplexity(np.array(mixtures), topic_word, unseen)
        return min(own, neutral_perplexity(topic_word, test))


class Gensim:
    def __init__(self, name: str, n_topics: int, train: Any, authors: Any) -> None:
        self.documents = list(Sparse2Corpus(train, documents_columns=False))
        lists = np.split(authors.indices, authors.indptr[1:-1])
        self.doc2author = {row: [str(name) for name in names] for row, names in enumerate(lists)}
        words = {column: str(column) for column in range(train.shape[1])}
        self.model = AuthorTopicModel(
            num_topics=n_topics, id2word=words, eval_every=0, random_state=1
        )

    def train(self) -> None:
        if self.model.total_docs:
            self.model.update()
        else:
            self.model.update(self.documents, doc2author=self.doc2author)

    def score(self, test: Any) -> float:
        return neutral_perplexity(self.model.get_topics().astype(float), test)


PEERS = {"CTM": Tomotopy, "PAM": Tomotopy, "AuthorTopic": Gensim}


def peer_curve(peer: Tomotopy | Gensim, test: Any, budget: float) -> list[tuple[float, float]]:
    """Seconds of training and perplexity, each time that training has grown by a third."""
    curve, seconds, scored = [], 0.0, 0.0
    while seconds < budget:
        start = time.perf_counter()
        peer.train()
        seconds += time.perf_counter() - start
        if seconds >= min(budget, scored * 4 / 3):
            curve.append((seconds, peer.score(test)))
            scored = seconds
    return curve


def fit_ours(name: str, n_topics: int, sweeps: int, train: Any, authors: Any) -> tuple[Any, float]:
    extra = {"n_super_topics": SUPER_TOPICS} if name == "PAM" else {}
    model = getattr(lda, name)(n_topics, n_sweeps=sweeps, n_threads=THREADS, **extra)
    start = time.perf_counter()
    model.fit(train, authors)
    return model, time.perf_counter() - start


def compare(name: str, n_topics: int, budget: float, train: Any, test: Any, authors: Any) -> str:
    curve = peer_curve(PEERS[name](name, n_topics, train, authors), test, budget)
    target = 1.01 * min(score for _, score in curve)
    theirs = next(seconds for seconds, score in curve if score <= target)
    report = f"{name}: the peer reached {target:.0f} in {theirs:.1f} s"
    report += f" ({', '.join(f'{score:.0f} at {seconds:.0f} s' for seconds, score in curve)})"

    fit_ours(name, n_topics, 2, train, authors)  # Loads the kernels.
    for sweeps in SWEEPS:
        model, ours = fit_ours(name, n_topics, sweeps, train, authors)
        if name == "AuthorTopic":  # gensim infers no mixtures for documents.
            score = neutral_perplexity(model.topic_word_.astype(float), test)
        else:
            score = held_out_perplexity(model, test)
        if score <= target:
            return (
                f"{report}; ours {score:.0f} in {ours:.2f} s, {sweeps} sweeps: {theirs / ours:.1f}x"
            )
    return f"{report}; ours did not: {score:.0f} after {ours:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--models", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--abstracts", type=int, default=4000, help="how many to train on")
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=40, help="how long each peer trains")
    args = parser.parse_args()

    counts, authors = corpus.load(args.papers)
    train, test = corpus.hold_out(counts, args.abstracts, TEST_DOCUMENTS)
    authors = authors[TEST_DOCUMENTS : TEST_DOCUMENTS + args.abstracts]
    authors = authors[:, np.flatnonzero(authors.sum(axis=0))]
    for name in args.models:
        print(compare(name, args.topics, args.seconds, train, test, authors), flush=True)


if __name__ == "__main__":
    main()
