"""Gibbs sampling of a new document's topics, with the model held fixed."""

import numpy as np

from lda.kernels.compiling import kernel
from lda.kernels.draw import draw_topic, uniform
from lda.kernels.lda import Slots

SWEEPS, BURN_IN = 120, 20


@kernel
def fold_in(
    words: np.ndarray,
    topics: np.ndarray,
    starts: np.ndarray,
    word_topic: np.ndarray,
    alpha: np.ndarray,
    seed: np.uint64,
    slots: Slots,
    out: np.ndarray,
) -> None:
    """Write each document's mean topic counts, plus alpha, to its row of `out`."""
    counts, weights, n_topics = slots.counts, slots.weights, len(alpha)
    for document in range(len(out)):
        for topic in range(n_topics):
            counts[0, topic], weights[0, topic] = 0, alpha[topic]
        draws = 0  # Each document reads the same stream, so its neighbours cannot affect it.
        for sweep in range(SWEEPS):
            for token in range(starts[document], starts[document + 1]):
                if sweep > 0:
                    old = topics[token]
                    counts[0, old] -= 1
                    weights[0, old] = np.float32(counts[0, old]) + alpha[old]
                draws += 1
                share, zero = uniform(seed, draws), np.float32(0)
                new = draw_topic(
                    word_topic, words[token], zero, weights, slots.sums, n_topics, share
                )
                topics[token] = new
                counts[0, new] += 1
                weights[0, new] = np.float32(counts[0, new]) + alpha[new]
            if sweep >= BURN_IN:
                for topic in range(n_topics):
                    out[document, topic] += weights[0, topic]
