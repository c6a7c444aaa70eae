"""Two ways in which the first half of a fit steers clear of poor local optima.

Both end before any prior is learned or any sample is taken, so they choose only where the
chain starts, and leave its target alone.
"""

import numpy as np
from scipy.special import entr

from lda.algebra import repeatable_algebra

LOOSE_BETA = 0.1
MOST_SPARE_TOPICS = 16
SPARE_UP_TO_TOPICS = 100  # Beyond this, 16 more make no difference.
FEWEST_SWEEPS_WITH_SPARES = 10
_DOCUMENTS_COMPARED = 10_000


def cooling_beta(beta: float, sweep: int, warm_up: int) -> float:
    """A small beta ties words to the first topics that they meet, so it starts large and falls."""
    if sweep >= warm_up or beta >= LOOSE_BETA:
        return beta
    return LOOSE_BETA * (beta / LOOSE_BETA) ** (sweep / warm_up)


def merging_sweep(warm_up: int) -> int:
    return warm_up * 2 // 3


def spare_topics(alpha: tuple[float, ...], warm_up: int) -> int:
    """How many extra topics to start with.

    A chain with exactly enough topics often spends two on one theme and one on two, and never
    recovers. With spares every theme gets a topic, and the duplicates are easy to merge.
    """
    interchangeable = len(set(alpha)) == 1
    has_time = merging_sweep(warm_up) >= FEWEST_SWEEPS_WITH_SPARES
    if interchangeable and has_time and len(alpha) <= SPARE_UP_TO_TOPICS:
        return min(len(alpha), MOST_SPARE_TOPICS)
    return 0


def merge_topics(word_topic: np.ndarray, doc_topic: np.ndarray, n_topics: int) -> np.ndarray:
    """Each topic's new number, after joining the cheapest pair until `n_topics` are left.

    The cost is the information that tells the pair's tokens apart, times the squared Hellinger
    distances between their words and between their documents. So duplicates go first, and
    large topics do not swallow the rest.
    """
    sample = doc_topic[:: -(-len(doc_topic) // _DOCUMENTS_COMPARED)]
    with repeatable_algebra():
        words, documents = _Profiles(word_topic), _Profiles(sample)
        groups = np.arange(word_topic.shape[1])
        for _ in range(len(groups) - n_topics):
            sizes, leads = words.counts.sum(axis=1), groups == np.arange(len(groups))
            information = entr(sizes)[:, None] + entr(sizes) - entr(sizes[:, None] + sizes)
            cost = information * words.distances * documents.distances
            cost[~np.triu(np.outer(leads, leads), 1)] = np.inf

            kept, gone = divmod(int(cost.argmin()), len(groups))
            groups[groups == gone] = kept
            words.merge(kept, gone)
            documents.merge(kept, gone)
    return np.unique(groups, return_inverse=True)[1].astype(np.uint16)


class _Profiles:
    """How each topic is spread over the rows of a table, and the distances between topics."""

    def __init__(self, table: np.ndarray) -> None:
        self.counts = np.array(table.T, np.float64, order="C")
        self.roots = np.sqrt(self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1))
        self.distances = 1 - self.roots @ self.roots.T

    def merge(self, kept: int, gone: int) -> None:
        self.counts[kept] += self.counts[gone]
        self.roots[kept] = np.sqrt(self.counts[kept] / max(self.counts[kept].sum(), 1))
        self.distances[kept] = self.distances[:, kept] = 1 - self.roots @ self.roots[kept]
