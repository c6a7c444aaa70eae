"""The author-topic model's weights (Rosen-Zvi et al. 2004).

Author a and topic k are drawn together: first k, with the document's authors summed out, and
then a given k. The term for the pair is (n_ak + alpha_k) / (n_a + sum of alpha).
"""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import Slots, draw_parent
from lda.kernels.sweep import Cell, sweep, topic_size
from lda.kernels.vectors import add_scaled, prefetch


class Authors(NamedTuple):
    credits: np.ndarray  # Each token's place in its document's list of authors.
    lists: np.ndarray
    list_starts: np.ndarray
    counts: np.ndarray  # n_ak.
    sizes: np.ndarray  # n_a.
    alpha: np.ndarray  # One padded row.
    alpha_sum: np.float32
    running: np.ndarray  # Room for the longest list.


@inlined
def _list(model: Authors, document: int) -> tuple[int, int]:
    return model.list_starts[document], model.list_starts[np.int64(document) + 1]


@inlined
def _scale(model: Authors, author: int) -> np.float32:
    return np.float32(1) / (np.float32(model.sizes[author]) + model.alpha_sum)


@inlined
def _count(slots: Slots, model: Authors, slot: int, topic: int, change: int) -> None:
    author = model.lists[model.list_starts[slots.document[slot]] + model.credits[slots.token[slot]]]
    model.counts[author, topic] += change
    model.sizes[author] += change


@inlined
def _open(cell: Cell, slots: Slots, model: Authors, slot: int) -> None:
    following = slots.document[slot] + np.uint64(1)
    first, stop = _list(model, min(following, np.uint64(cell.stop - 1)))
    for place in range(first, stop):
        prefetch(model.counts, model.lists[place])
        prefetch(model.sizes, model.lists[place])


@inlined
def _remove(cell: Cell, slots: Slots, model: Authors, slot: int, topic: int) -> None:
    _count(slots, model, slot, topic, -1)
    for other in range(slots.weights.shape[1]):
        slots.weights[slot, other] = 0
    first, stop = _list(model, slots.document[slot])
    for place in range(first, stop):
        author = model.lists[place]
        add_scaled(slots.weights, slot, model.counts, author, model.alpha, 0, _scale(model, author))
    for other in range(slots.weights.shape[1]):
        slots.weights[slot, other] /= topic_size(cell, other)


@inlined
def _add(cell: Cell, slots: Slots, model: Authors, slot: int, topic: int) -> None:
    first, stop = _list(model, slots.document[slot])
    total = np.float32(0)
    for place in range(stop - first):
        author = model.lists[first + place]
        count = np.float32(model.counts[author, topic])
        total += _scale(model, author) * (count + model.alpha[0, topic])
        model.running[place] = total
    chosen = draw_parent(model.running, stop - first, cell.seed, slots.stream[slot])
    model.credits[slots.token[slot]] = chosen
    _count(slots, model, slot, topic, 1)


@kernel
def sweep_author_topic(cell: Cell, slots: Slots, model: Authors) -> None:
    sweep(cell, slots, model, _open, _remove, _add)
