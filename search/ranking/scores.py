"""Array operations that every ranking shares."""

import numpy as np

from search.index.reader import Index
from search.store import Array, Lists

NO_DOCS = np.empty(0, np.int64)

_LANES = 1024
_LEAST = np.finfo(np.float32).tiny


def best(scores: Array, count: int) -> Array:
    """Where the highest positive scores are: best first, and the earlier first among equals."""
    if not count:
        return NO_DOCS
    floor = _LEAST
    if count <= _LANES // 2 and len(scores) >= 4 * _LANES:
        # The count-th highest of the lanes' maxima cannot exceed the count-th highest score, and
        # finding it takes one vectorised pass where partitioning all scores takes many.
        maxima = scores[: len(scores) - len(scores) % _LANES].reshape(-1, _LANES).max(axis=0)
        maxima.partition(-count)
        floor = max(floor, maxima[-count])
    elif len(scores) > 4 * count:
        floor = max(floor, np.partition(scores, -count)[-count])

    (found,) = (scores >= floor).nonzero()
    return found[(-scores[found]).argsort(kind="stable")[:count]]


def weighted_bm25(index: Index, weights: dict[int, float]) -> Array:
    """Every paper's score for these terms."""
    scores = np.zeros(len(index), np.float32)
    for term, weight in weights.items():
        docs, impacts = index.postings(term)
        # Left to itself, `at` widens the indices more slowly.
        np.add.at(scores, docs.astype(np.intp), impacts if weight == 1 else impacts * weight)
    return scores


def gather(lists: Lists, chosen: Array) -> tuple[Array, Array]:
    """Where the chosen lists' entries lie in `lists.values`, and which of `chosen` owns each."""
    starts = lists.offsets[chosen]
    sizes = lists.offsets[chosen + 1] - starts
    owners = np.arange(len(chosen)).repeat(sizes)
    return np.arange(len(owners)) + (starts - sizes.cumsum() + sizes).repeat(sizes), owners


def look_up(keys: Array, values: Array, wanted: Array) -> Array:
    """The values of the wanted keys, or zero where the sorted `keys` lack them."""
    if not len(keys):
        return np.zeros(len(wanted), values.dtype)
    places = keys.searchsorted(wanted.astype(keys.dtype))
    return values.take(places, mode="clip") * (keys.take(places, mode="clip") == wanted)


def scaled(scores: Array) -> Array:
    """Scores as fractions of the highest."""
    return scores / (scores.max(initial=0) or 1)


def unit(vectors: Array) -> Array:
    """Vectors of length one, along the last axis."""
    return vectors / (np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)) + 1e-12)
