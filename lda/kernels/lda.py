"""LDA's weights: (n_dk + alpha_k) / (n_k + V beta), as in Griffiths and Steyvers (2004)."""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import Slots
from lda.kernels.sweep import DOCUMENTS_AHEAD, Cell, sweep, topic_size
from lda.kernels.vectors import prefetch


class Mixtures(NamedTuple):
    alpha: np.ndarray  # Padded with zeros.
    counts: np.ndarray
    # Not empty if `counts` has a row for each document, rather than for each slot. A tuple's
    # length is part of its type, so this is decided when compiling.
    stored: tuple[bool, ...]


@inlined
def _row(slots: Slots, model: Mixtures, slot: int) -> np.uint64:
    return slots.document[slot] if len(model.stored) else np.uint64(slot)


@inlined
def _weight(cell: Cell, model: Mixtures, row: int, topic: int) -> np.float32:
    return (np.float32(model.counts[row, topic]) + model.alpha[topic]) / topic_size(cell, topic)


@inlined
def _open(cell: Cell, slots: Slots, model: Mixtures, slot: int) -> None:
    document, row = slots.document[slot], _row(slots, model, slot)
    if len(model.stored):
        prefetch(model.counts, np.int64(document) + DOCUMENTS_AHEAD)
    else:
        for topic in range(len(model.alpha)):
            model.counts[row, topic] = 0
        for token in range(cell.bounds[document, 0], cell.bounds[document, -1]):
            model.counts[row, cell.topics[token]] += 1
    for topic in range(len(model.alpha)):
        slots.weights[slot, topic] = _weight(cell, model, row, topic)


@inlined
def _remove(cell: Cell, slots: Slots, model: Mixtures, slot: int, topic: int) -> None:
    row = _row(slots, model, slot)
    model.counts[row, topic] -= 1
    slots.weights[slot, topic] = _weight(cell, model, row, topic)


@inlined
def _add(cell: Cell, slots: Slots, model: Mixtures, slot: int, topic: int) -> None:
    row = _row(slots, model, slot)
    model.counts[row, topic] += 1
    slots.weights[slot, topic] = _weight(cell, model, row, topic)


@kernel
def sweep_lda(cell: Cell, slots: Slots, model: Mixtures) -> None:
    sweep(cell, slots, model, _open, _remove, _add, len(model.stored) > 0)
