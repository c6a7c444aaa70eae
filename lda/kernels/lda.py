"""LDA's weights: (n_dk + alpha_k) / (n_k + V beta), as in Griffiths and Steyvers (2004)."""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import Slots
from lda.kernels.sweep import Cell, sweep, topic_size


class Mixtures(NamedTuple):
    alpha: np.ndarray  # Padded with zeros.
    counts: np.ndarray  # A row for each slot.


@inlined
def _weigh(cell: Cell, slots: Slots, model: Mixtures, slot: int, topic: int) -> None:
    share = np.float32(model.counts[slot, topic]) + model.alpha[topic]
    slots.weights[slot, topic] = share / topic_size(cell, topic)


@inlined
def _open(cell: Cell, slots: Slots, model: Mixtures, slot: int) -> None:
    # Counting a document's topics afresh is quicker than fetching stored counts from memory.
    document = slots.document[slot]
    for topic in range(len(model.alpha)):
        model.counts[slot, topic] = 0
    for token in range(cell.bounds[document, 0], cell.bounds[document, -1]):
        model.counts[slot, cell.topics[token]] += 1
    for topic in range(len(model.alpha)):
        _weigh(cell, slots, model, slot, topic)


@inlined
def _remove(cell: Cell, slots: Slots, model: Mixtures, slot: int, topic: int) -> None:
    model.counts[slot, topic] -= 1
    _weigh(cell, slots, model, slot, topic)


@inlined
def _add(cell: Cell, slots: Slots, model: Mixtures, slot: int, topic: int) -> None:
    model.counts[slot, topic] += 1
    _weigh(cell, slots, model, slot, topic)


@kernel
def sweep_lda(cell: Cell, slots: Slots, model: Mixtures) -> None:
    sweep(cell, slots, model, _open, _remove, _add)
