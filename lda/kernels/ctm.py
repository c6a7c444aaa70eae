"""The correlated topic model's two steps: topics given mixtures, and mixtures given topics."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from lda.kernels.compiling import inlined, kernel
from lda.kernels.draw import Slots, random_bits
from lda.kernels.sweep import Cell, sweep, topic_size
from lda.kernels.vectors import padded_rows, prefetch

BATCH = 64  # Documents updated side by side, which turns the matrix product into vector sums.
MAX_LOGIT = 40.0

# Normal and exponential numbers are looked up among equally likely quantiles.
_QUANTILES = 2**14
_LEVELS = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
NORMALS, EXPONENTIALS = ndtri(_LEVELS).astype(np.float32), -np.log(_LEVELS).astype(np.float32)


@inlined
def _weigh(cell: Cell, slots: Slots, mixtures: np.ndarray, slot: int, topic: int) -> None:
    slots.weights[slot, topic] = mixtures[slots.document[slot], topic] / topic_size(cell, topic)


@inlined
def _open(cell: Cell, slots: Slots, mixtures: np.ndarray, slot: int) -> None:
    prefetch(mixtures, np.int64(slots.document[slot]) + 2)
    for topic in range(mixtures.shape[1]):
        _weigh(cell, slots, mixtures, slot, topic)


@kernel
def sweep_ctm(cell: Cell, slots: Slots, mixtures: np.ndarray) -> None:
    sweep(cell, slots, mixtures, _open, _weigh, _weigh)


class Gaussian(NamedTuple):
    mean: np.ndarray
    precision: np.ndarray


class Noise(NamedTuple):
    normals: np.ndarray
    exponentials: np.ndarray
    seed: np.uint64
    stride: int  # Between documents' streams. New documents share one, as in the sweep.


class Batch(NamedTuple):
    """Working memory, with a column for each document."""

    deviations: np.ndarray  # Logits less their means.
    sizes: np.ndarray  # exp(logits).
    counts: np.ndarray
    rate: np.ndarray
    pull: np.ndarray


def empty_batch(n_topics: int) -> Batch:
    deviations, sizes = np.split(padded_rows(2 * n_topics, BATCH), 2)
    return Batch(deviations, sizes, padded_rows(n_topics, BATCH, np.int32), *padded_rows(2, BATCH))


@inlined
def _bits(noise: Noise, document: int, position: int) -> np.uint64:
    return random_bits(noise.seed, document * noise.stride + position)


@inlined
def _quantile(table: np.ndarray, bits: np.uint64) -> np.float32:
    return table[bits % np.uint64(_QUANTILES)]


@inlined
def _load(
    batch: Batch, column: int, logits: np.ndarray, topics: np.ndarray, prior: Gaussian
) -> np.float32:
    """Copy one document in, and return the sum of its exp(logits)."""
    total = np.float32(0)
    for topic in range(len(logits)):
        batch.deviations[topic, column] = logits[topic] - prior.mean[topic]
        batch.sizes[topic, column] = np.exp(logits[topic])
        batch.counts[topic, column] = 0
        total += batch.sizes[topic, column]
    for token in range(len(topics)):
        batch.counts[topics[token], column] += 1
    return total


@inlined
def _step(
    batch: Batch, topic: int, column: int, prior: Gaussian, noise: Noise, bits: np.uint64
) -> None:
    """One Metropolis step, whose Crank-Nicolson proposal leaves the conditional prior invariant."""
    precision, count = prior.precision[topic, topic], np.float32(batch.counts[topic, column])
    old = batch.deviations[topic, column]
    centre = old - batch.pull[column] / precision
    # A rare topic is proposed afresh from its prior, and a frequent one moves a little.
    freshness = min(np.float32(1), np.float32(4) * precision / (precision + count))
    new = centre + np.sqrt(np.float32(1) - freshness) * (old - centre)
    new += np.sqrt(freshness / precision) * _quantile(noise.normals, bits)

    logit = new + prior.mean[topic]
    size = np.exp(logit)
    loss = batch.rate[column] * (size - batch.sizes[topic, column]) - count * (new - old)
    if loss < _quantile(noise.exponentials, bits >> np.uint64(32)) and abs(logit) < MAX_LOGIT:
        batch.deviations[topic, column], batch.sizes[topic, column] = new, size


@inlined
def _pull(batch: Batch, topic: int, precision: np.ndarray) -> None:
    """Row `topic` of the precision matrix, times each document's deviations."""
    for column in range(BATCH):
        batch.pull[column] = 0
    for other in range(len(precision)):
        strength = precision[topic, other]
        for column in range(BATCH):
            batch.pull[column] += strength * batch.deviations[other, column]


@inlined
def _store(
    batch: Batch, column: int, logits: np.ndarray, mixture: np.ndarray, prior: Gaussian
) -> None:
    total = np.float32(0)
    for topic in range(len(logits)):
        logits[topic] = batch.deviations[topic, column] + prior.mean[topic]
        total += batch.sizes[topic, column]
    for topic in range(len(logits)):
        mixture[topic] = batch.sizes[topic, column] / total


@kernel
def update_logits(
    span: tuple[int, int],
    starts: np.ndarray,
    topics: np.ndarray,
    logits: np.ndarray,
    mixtures: np.ndarray,
    prior: Gaussian,
    noise: Noise,
    batch: Batch,
) -> None:
    """Move every logit of the documents in `span` once, and set their mixtures.

    Given a rate drawn from Gamma(length, sum of exp(logits)), a document's topic counts are
    independent Poissons, so the softmax no longer ties its logits together.
    """
    n_topics = logits.shape[1]
    for first in range(span[0], span[1], BATCH):
        size = min(BATCH, span[1] - first)
        for column in range(size):
            document = first + column
            own = topics[starts[document] : starts[document + 1]]
            gamma = 0.0
            for token in range(len(own)):
                gamma += _quantile(noise.exponentials, _bits(noise, document, n_topics + token))
            batch.rate[column] = gamma / _load(batch, column, logits[document], own, prior)

        for topic in range(n_topics):
            _pull(batch, topic, prior.precision)
            for column in range(size):
                _step(batch, topic, column, prior, noise, _bits(noise, first + column, topic))

        for column in range(size):
            _store(batch, column, logits[first + column], mixtures[first + column], prior)
