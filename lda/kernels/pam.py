"""Pachinko allocation's weights (Li and McCallum 2006).

Super-topic s and topic k are drawn together: first k, with s summed out, and then s given k.
The document's term for the pair, with all counts taken within the document, is

    scale_s * (n_sk + alpha_sk),  where scale_s = (n_s + root alpha) / (n_s + sum of alpha_s)
"""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import Slots, draw_parent
from lda.kernels.sweep import Cell, sweep, topic_size
from lda.kernels.vectors import SLOTS, add_scaled, padded, padded_rows

_TOKENS_BETWEEN_SUMS = 128  # The sum over s is updated in place, and rounding must not build up.


class Hierarchy(NamedTuple):
    supers: np.ndarray  # Each token's super-topic.
    priors: np.ndarray
    prior_sums: np.ndarray
    root_prior: np.float32
    counts: np.ndarray  # n_sk, with a row for each slot and super-topic.
    sizes: np.ndarray  # n_s for each slot.
    scales: np.ndarray
    mixtures: np.ndarray  # The sum over s, for each slot.
    running: np.ndarray


def hierarchy(supers: np.ndarray, priors: np.ndarray, root_prior: float) -> Hierarchy:
    n_supers, n_topics = priors.shape
    return Hierarchy(
        supers=supers,
        priors=padded(priors),
        prior_sums=priors.sum(axis=1).astype(np.float32),
        root_prior=np.float32(root_prior),
        counts=padded_rows(SLOTS * n_supers, n_topics, np.int32),
        sizes=padded_rows(SLOTS, n_supers, np.int32),
        scales=padded_rows(SLOTS, n_supers),
        mixtures=padded_rows(SLOTS, n_topics),
        running=padded_rows(1, n_supers)[0],
    )


@inlined
def _row(model: Hierarchy, slot: int, parent: int) -> np.uint64:
    return np.uint64(slot * len(model.priors) + parent)


@inlined
def _rescale(model: Hierarchy, slot: int, parent: int, old: np.float32) -> None:
    """Bring a super-topic's part of the mixture from the `old` scale to its present one."""
    size = np.float32(model.sizes[slot, parent])
    new = (size + model.root_prior) / (size + model.prior_sums[parent])
    model.scales[slot, parent] = new
    row = _row(model, slot, parent)
    add_scaled(model.mixtures, slot, model.counts, row, model.priors, parent, new - old)


@inlined
def _sum_afresh(model: Hierarchy, slot: int) -> None:
    for topic in range(model.mixtures.shape[1]):
        model.mixtures[slot, topic] = 0
    for parent in range(len(model.priors)):
        _rescale(model, slot, parent, np.float32(0))


@inlined
def _update(model: Hierarchy, slot: int, parent: int, topic: int, change: int) -> None:
    model.sizes[slot, parent] += change
    _rescale(model, slot, parent, model.scales[slot, parent])
    model.counts[_row(model, slot, parent), topic] += change
    model.mixtures[slot, topic] += np.float32(change) * model.scales[slot, parent]


@inlined
def _open(cell: Cell, slots: Slots, model: Hierarchy, slot: int) -> None:
    for parent in range(len(model.priors)):
        if model.sizes[slot, parent]:
            model.sizes[slot, parent] = 0
            for topic in range(model.counts.shape[1]):
                model.counts[_row(model, slot, parent), topic] = 0
    document = slots.document[slot]
    for token in range(cell.bounds[document, 0], cell.bounds[document, -1]):
        model.counts[_row(model, slot, model.supers[token]), cell.topics[token]] += 1
        model.sizes[slot, model.supers[token]] += 1
    _sum_afresh(model, slot)


@inlined
def _remove(cell: Cell, slots: Slots, model: Hierarchy, slot: int, topic: int) -> None:
    _update(model, slot, model.supers[slots.token[slot]], topic, -1)
    for other in range(slots.weights.shape[1]):
        slots.weights[slot, other] = model.mixtures[slot, other] / topic_size(cell, other)


@inlined
def _add(cell: Cell, slots: Slots, model: Hierarchy, slot: int, topic: int) -> None:
    total = np.float32(0)
    for parent in range(len(model.priors)):
        count = np.float32(model.counts[_row(model, slot, parent), topic])
        total += model.scales[slot, parent] * (count + model.priors[parent, topic])
        model.running[parent] = total
    chosen = draw_parent(model.running, len(model.priors), cell.seed, slots.stream[slot])
    model.supers[slots.token[slot]] = chosen
    _update(model, slot, chosen, topic, 1)
    if slots.stream[slot] % np.uint64(_TOKENS_BETWEEN_SUMS) == 0:
        _sum_afresh(model, slot)


@kernel
def sweep_pam(cell: Cell, slots: Slots, model: Hierarchy) -> None:
    sweep(cell, slots, model, _open, _remove, _add)


@kernel
def add_pam_mixtures(
    starts: np.ndarray,
    supers: np.ndarray,
    topics: np.ndarray,
    priors: np.ndarray,
    root_prior: float,
    scratch: tuple[np.ndarray, np.ndarray],
    table: np.ndarray,
) -> None:
    """Add to each document's row the sum over s of scale_s * (n_sk + alpha_sk).

    `priors` has one more column, holding the sum of each row.
    """
    scales, mixture = scratch
    for document in range(len(table)):
        for token in range(starts[document], starts[document + 1]):
            scales[supers[token]] += 1
        for parent in range(len(scales)):
            scale = (scales[parent] + root_prior) / (scales[parent] + priors[parent, -1])
            scales[parent] = scale
            for topic in range(len(mixture)):
                mixture[topic] += scale * priors[parent, topic]
        for token in range(starts[document], starts[document + 1]):
            mixture[topics[token]] += scales[supers[token]]

        for topic in range(len(mixture)):
            table[document, topic] += mixture[topic]
            mixture[topic] = 0
        for parent in range(len(scales)):
            scales[parent] = 0
