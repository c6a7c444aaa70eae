"""Models in which a token reaches its topic through a parent: a super-topic, or an author.

Parent p and topic k are drawn together, in proportion to

    scale_p * (n_pk + alpha_pk) * (n_wk + beta) / (n_k + V beta)

first k, with the parents summed out, and then p given k. For an author, scale_p is
1 / (n_p + sum of alpha) (Rosen-Zvi et al. 2004). For a super-topic it is that times
(n_p + the root's prior), all counted within the document (Li and McCallum 2006).
"""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import Slots, uniform
from lda.kernels.sweep import Cell, sweep, topic_size
from lda.kernels.vectors import SLOTS, padded, padded_rows, prefetch


class Paths(NamedTuple):
    parents: np.ndarray  # Each token's place among its document's parents.
    counts: np.ndarray  # n_pk.
    sizes: np.ndarray  # n_p.
    priors: np.ndarray  # A row for each place, or one for all.
    prior_sums: np.ndarray
    root_prior: np.float32  # Zero for authors, who are equally likely.
    rows: np.ndarray  # The rows of `counts` that hold each document's parents.
    row_starts: np.ndarray
    first: np.ndarray  # For each slot, where its parents begin in `rows`.
    n_parents: np.ndarray
    scales: np.ndarray


def _paths(
    parents: np.ndarray,
    table: tuple[np.ndarray, np.ndarray],
    priors: np.ndarray,
    root_prior: float,
    lists: tuple[np.ndarray, np.ndarray],
    most_parents: int,
) -> Paths:
    sums = priors.sum(axis=1).astype(np.float32)
    first, n_parents = padded_rows(2, SLOTS, np.int64)
    scales = padded_rows(SLOTS, most_parents)
    root = np.float32(root_prior)
    return Paths(parents, *table, padded(priors), sums, root, *lists, first, n_parents, scales)


def super_topic_paths(parents: np.ndarray, priors: np.ndarray, root_prior: float) -> Paths:
    """Each slot has rows of its own, which are recounted for each document."""
    n_supers, n_topics = priors.shape
    rows = np.arange(SLOTS * n_supers, dtype=np.uint32)
    table = padded_rows(len(rows), n_topics, np.int32), padded_rows(1, len(rows), np.int32)[0]
    lists = rows, np.arange(SLOTS + 1) * n_supers
    return _paths(parents, table, priors, root_prior, lists, n_supers)


def author_paths(
    parents: np.ndarray,
    table: tuple[np.ndarray, np.ndarray],
    alpha: np.ndarray,
    authors: tuple[np.ndarray, np.ndarray],
) -> Paths:
    """`authors` is the documents' lists of rows of `table`, and where each list starts."""
    return _paths(parents, table, alpha[None], 0, authors, int(np.diff(authors[1]).max(initial=1)))


@inlined
def _row(model: Paths, slot: int, parent: int) -> np.uint32:
    return model.rows[np.uint64(model.first[slot] + parent)]


@inlined
def _prior_row(model: Paths, parent: int) -> np.uint64:
    return np.uint64(min(parent, len(model.priors) - 1))


@inlined
def _count(model: Paths, slot: int, token: int, topic: int, change: int) -> None:
    row = _row(model, slot, model.parents[token])
    model.counts[row, topic] += change
    model.sizes[row] += change


@inlined
def _path_weight(model: Paths, row: int, prior_row: int, topic: int) -> np.float32:
    return np.float32(model.counts[row, topic]) + model.priors[prior_row, topic]


@inlined
def _remove(cell: Cell, slots: Slots, model: Paths, slot: int, topic: int) -> None:
    _count(model, slot, slots.token[slot], topic, -1)
    weights, width = slots.weights, slots.weights.shape[1]
    for other in range(width):
        weights[slot, other] = 0
    for parent in range(model.n_parents[slot]):
        row, prior_row = _row(model, slot, parent), _prior_row(model, parent)
        size = np.float32(model.sizes[row])
        chance = size + model.root_prior if model.root_prior > 0 else np.float32(1)
        scale = chance / (size + model.prior_sums[prior_row])
        model.scales[slot, parent] = scale
        for other in range(width):
            weights[slot, other] += scale * _path_weight(model, row, prior_row, other)
    for other in range(width):
        weights[slot, other] /= topic_size(cell, other)


@inlined
def _add(cell: Cell, slots: Slots, model: Paths, slot: int, topic: int) -> None:
    total, running = np.float32(0), model.scales
    for parent in range(model.n_parents[slot]):
        row, prior_row = _row(model, slot, parent), _prior_row(model, parent)
        total += model.scales[slot, parent] * _path_weight(model, row, prior_row, topic)
        running[slot, parent] = total

    target, chosen = total * uniform(~cell.seed, slots.stream[slot]), 0
    for parent in range(model.n_parents[slot] - 1):
        chosen += running[slot, parent] <= target
    model.parents[slots.token[slot]] = chosen
    _count(model, slot, slots.token[slot], topic, 1)


@inlined
def _use_list(model: Paths, slot: int, which: int) -> None:
    model.first[slot] = model.row_starts[which]
    model.n_parents[slot] = model.row_starts[which + 1] - model.row_starts[which]


@inlined
def _open_super_topics(cell: Cell, slots: Slots, model: Paths, slot: int) -> None:
    _use_list(model, slot, slot)
    for parent in range(model.n_parents[slot]):
        row = _row(model, slot, parent)
        if model.sizes[row]:
            model.sizes[row] = 0
            for topic in range(model.counts.shape[1]):
                model.counts[row, topic] = 0
    document = slots.document[slot]
    for token in range(cell.bounds[document, 0], cell.bounds[document, -1]):
        _count(model, slot, token, cell.topics[token], 1)


@inlined
def _open_authors(cell: Cell, slots: Slots, model: Paths, slot: int) -> None:
    document = np.int64(slots.document[slot])
    _use_list(model, slot, document)
    following = min(document + 1, cell.stop - 1)
    for place in range(model.row_starts[following], model.row_starts[following + 1]):
        prefetch(model.counts, model.rows[place])
        prefetch(model.sizes, model.rows[place])


@kernel
def sweep_pam(cell: Cell, slots: Slots, model: Paths) -> None:
    sweep(cell, slots, model, _open_super_topics, _remove, _add)


@kernel
def sweep_author_topic(cell: Cell, slots: Slots, model: Paths) -> None:
    sweep(cell, slots, model, _open_authors, _remove, _add)


@kernel
def add_pam_mixtures(
    starts: np.ndarray,
    supers: np.ndarray,
    topics: np.ndarray,
    priors: np.ndarray,
    root_prior: float,
    scales: np.ndarray,
    table: np.ndarray,
) -> None:
    """Add to each document's row the sum over p of scale_p * (n_pk + alpha_pk).

    `priors` has one more column, holding the sum of each row.
    """
    for document in range(len(table)):
        for parent in range(len(scales)):
            scales[parent] = 0
        for token in range(starts[document], starts[document + 1]):
            scales[supers[token]] += 1
        for parent in range(len(scales)):
            scale = np.float32(
                (scales[parent] + root_prior) / (scales[parent] + priors[parent, -1])
            )
            scales[parent] = scale
            for topic in range(table.shape[1]):
                table[document, topic] += scale * priors[parent, topic]
        for token in range(starts[document], starts[document + 1]):
            table[document, topics[token]] += scales[supers[token]]
