"""LDA's collapsed Gibbs sweep.

A token of word w in document d takes topic k in proportion to

    (n_wk + beta) * (n_dk + alpha_k) / (n_k + V beta)

Everything but the first factor is kept ready in a row of weights. Several documents are in
flight, each in a slot, and each stage runs over all the slots before the next stage begins:
the processor then has independent work to do while a draw waits for memory.
"""

from typing import NamedTuple

import numpy as np

from lda.kernels.cell import Cell, count_token, topic_size
from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import pick_topic, uniform
from lda.kernels.vectors import padded_rows, pick_lane, prefetch


class Slots(NamedTuple):
    """Working memory for the documents in flight."""

    counts: np.ndarray
    weights: np.ndarray
    sums: np.ndarray
    token: np.ndarray
    end: np.ndarray
    choice: np.ndarray
    remainder: np.ndarray


def empty_slots(n_slots: int, n_topics: int) -> Slots:
    counts = padded_rows(n_slots, n_topics, np.int32)
    weights, sums = padded_rows(n_slots, n_topics), padded_rows(n_slots, n_topics)
    token, end, choice = np.zeros((3, n_slots), np.uint64)
    return Slots(counts, weights, sums, token, end, choice, np.zeros(n_slots, np.float32))


@inlined
def _open(cell: Cell, alpha: np.ndarray, slots: Slots, slot: int, document: int) -> None:
    """Put a document in a slot. Counting its topics afresh is quicker than storing the counts."""
    counts, bounds = slots.counts, cell.bounds
    for topic in range(len(alpha)):
        counts[slot, topic] = 0
    for token in range(bounds[document, 0], bounds[document, -1]):
        counts[slot, cell.topics[token]] += 1
    for topic in range(len(alpha)):
        share = np.float32(counts[slot, topic]) + alpha[topic]
        slots.weights[slot, topic] = share / topic_size(cell, topic)
    slots.token[slot] = bounds[document, cell.word_block]
    slots.end[slot] = bounds[document, cell.word_block + 1]


@inlined
def _count(cell: Cell, alpha: np.ndarray, slots: Slots, slot: int, change: int) -> None:
    """Add the slot's current token to the counts, or remove it."""
    token = slots.token[slot]
    topic = cell.topics[token]
    count_token(cell, token, topic, change)
    slots.counts[slot, topic] += change
    share = np.float32(slots.counts[slot, topic]) + alpha[topic]
    slots.weights[slot, topic] = share / topic_size(cell, topic)


@kernel
def sweep_cell(cell: Cell, alpha: np.ndarray, slots: Slots) -> None:
    """Redraw the topic of every token of the cell. `alpha` is padded with zeros."""
    tokens, ends, one = slots.token, slots.end, np.uint64(1)
    last_token = np.uint64(len(cell.words) - 1)
    document, busy = 0, True
    while busy:
        busy = False
        for slot in range(len(tokens)):
            while tokens[slot] == ends[slot] and document < len(cell.bounds):
                _open(cell, alpha, slots, slot, document)
                document += 1
            if tokens[slot] < ends[slot]:
                busy = True
                _count(cell, alpha, slots, slot, -1)

        for slot in range(len(tokens)):
            token = tokens[slot]
            if token < ends[slot]:
                prefetch(cell.word_topic, cell.words[min(token + one, last_token)])
                word, share = cell.words[token], uniform(cell.seed, token)
                slots.choice[slot], slots.remainder[slot] = pick_lane(
                    cell.word_topic, word, cell.beta, slots.weights, slots.sums, slot, share
                )

        for slot in range(len(tokens)):
            if tokens[slot] < ends[slot]:
                cell.topics[tokens[slot]] = pick_topic(
                    slots.sums, slot, slots.choice[slot], slots.remainder[slot], cell.n_topics
                )

        for slot in range(len(tokens)):
            if tokens[slot] < ends[slot]:
                _count(cell, alpha, slots, slot, 1)
                tokens[slot] += one
