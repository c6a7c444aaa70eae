"""The Gibbs sweep that every model shares, over one cell of the grid.

A token of word w takes topic k in proportion to (n_wk + beta) times a weight. The weight is the
model's part: its term for k in this document, divided by n_k + V beta.

Several documents are in flight, each in a slot, and each stage runs over all the slots before
the next begins. The processor then has independent work to do while a draw waits for memory.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lda.kernels.compiling import inlined
from lda.kernels.draw import Slots, draw_topics, uniform
from lda.kernels.vectors import SLOTS, accumulate, prefetch

DOCUMENTS_AHEAD = 4


class Cell(NamedTuple):
    """The tokens of one block of documents that belong to one block of words."""

    words: np.ndarray  # Each token's row of `word_topic`, for the whole corpus.
    topics: np.ndarray  # Each token's topic, for the whole corpus.
    bounds: np.ndarray  # Where each document starts each word block, and where it ends.
    first: int
    stop: int
    word_block: int
    in_flight: int
    word_topic: np.ndarray
    totals: np.ndarray  # Tokens in each topic: this cell's own copy.
    n_topics: int
    beta: np.float32
    beta_sum: np.float32
    seed: np.uint64
    learning: bool  # False while folding in new documents: the topics stay as they are.


@inlined
def topic_size(cell: Cell, topic: int) -> np.float32:
    """n_k + V beta."""
    return np.float32(cell.totals[topic]) + cell.beta_sum


@inlined
def _enter(cell: Cell, slots: Slots, slot: int, document: int) -> None:
    # The processor does not foresee this stride by itself.
    ahead = min(document + DOCUMENTS_AHEAD, cell.stop - 1)
    for line in range(3):
        prefetch(cell.words, np.int64(cell.bounds[ahead, cell.word_block]) + 16 * line)
        prefetch(cell.topics, np.int64(cell.bounds[ahead, 0]) + 32 * line)

    start = cell.bounds[document, cell.word_block]
    slots.token[slot], slots.end[slot] = start, cell.bounds[document, cell.word_block + 1]
    slots.document[slot] = document
    # New documents all read the stream from its start, so that neighbours cannot affect them.
    slots.stream[slot] = start if cell.learning else np.uint64(0)


@inlined
def _count_word(cell: Cell, word: int, topic: int, change: int) -> None:
    if cell.learning:
        cell.word_topic[word, topic] += change
        cell.totals[topic] += change


@inlined
def _busy_slots(slots: Slots) -> tuple[int, np.uint64]:
    """A bit for each slot that has tokens left, and the fewest that any of them has."""
    busy, fewest = 0, ~np.uint64(0)
    for slot in range(SLOTS):
        left = slots.end[slot] - slots.token[slot]
        busy |= (left > 0) << slot
        fewest = min(fewest, left - np.uint64(1))  # An idle slot wraps round.
    return busy, fewest + np.uint64(1)


@inlined
def _roll(cell: Cell, slots: Slots) -> None:
    # A loop of known length would be unrolled, and then not vectorised.
    for slot in range(len(slots.weights)):
        slots.share[slot] = uniform(cell.seed, slots.stream[slot])
        slots.stream[slot] += np.uint64(1)


@inlined
def _draw(cell: Cell, slots: Slots, busy: int, short_rows: bool) -> None:
    # Rolling fills a wait: for the counts just written if rows are short, or else for the sums.
    if short_rows:
        _roll(cell, slots)
    last_token = np.uint64(len(cell.words) - 1)
    for slot in range(SLOTS):
        if busy >> slot & 1:
            token = slots.token[slot]
            word, ahead = slots.word[slot], cell.words[min(token + np.uint64(1), last_token)]
            accumulate(cell.word_topic, word, cell.beta, slots.weights, slots.sums, slot, ahead)
    if not short_rows:
        _roll(cell, slots)
    draw_topics(slots, cell.n_topics)


@inlined
def sweep(
    cell: Cell,
    slots: Slots,
    model: Any,
    open_document: Callable[..., None],
    remove: Callable[..., None],
    add: Callable[..., None],
    short_rows: bool = False,
) -> None:
    """Redraw every token of the cell.

    The three functions take `(cell, slots, model, slot)`, and the last two also the topic of
    the slot's current token. After `remove`, the slot's weights must be ready for the draw.
    `short_rows` changes only the speed, and must be known when compiling.
    """
    tokens, ends, document = slots.token, slots.end, cell.first
    while True:
        for slot in range(SLOTS):
            while tokens[slot] == ends[slot] and document < cell.stop and slot < cell.in_flight:
                _enter(cell, slots, slot, document)
                open_document(cell, slots, model, slot)
                document += 1
        busy, rounds = _busy_slots(slots)
        if not busy:
            return

        for _ in range(rounds):
            for slot in range(SLOTS):
                if busy >> slot & 1:
                    token = tokens[slot]
                    topic = cell.topics[token]
                    word = slots.word[slot] = cell.words[token]
                    _count_word(cell, word, topic, -1)
                    remove(cell, slots, model, slot, topic)

            _draw(cell, slots, busy, short_rows)

            for slot in range(SLOTS):
                if busy >> slot & 1:
                    token, topic = tokens[slot], slots.topic[slot]
                    cell.topics[token] = topic
                    _count_word(cell, slots.word[slot], topic, 1)
                    add(cell, slots, model, slot, topic)
                    tokens[slot] = token + np.uint64(1)
