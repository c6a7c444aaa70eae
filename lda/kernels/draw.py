"""The draw that every model shares: a topic in proportion to a word's row times a row of weights.

Topics lie in 16 lanes. `accumulate` sums each lane, and `draw_topics` finds first the lane and
then the place in it. Eight draws are made at once, each in a slot.
"""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined
from lda.kernels.vectors import LANES, SLOTS, padded_rows, pick_lanes, step_if


class Slots(NamedTuple):
    """Working memory, with a row or an entry for each slot."""

    weights: np.ndarray
    sums: np.ndarray
    share: np.ndarray  # The uniform number that decides the draw.
    topic: np.ndarray  # Its outcome.
    word: np.ndarray  # The current token's row of counts.
    token: np.ndarray
    end: np.ndarray
    stream: np.ndarray  # Where the document's random numbers start.
    document: np.ndarray


def empty_slots(n_topics: int) -> Slots:
    weights, sums = padded_rows(SLOTS, n_topics), padded_rows(SLOTS, n_topics)
    # Padded, so that two threads' slots never share a cache line.
    kinds = [np.float32, np.uint32, np.uint32, np.uint64, np.uint64, np.uint64, np.uint64]
    return Slots(weights, sums, *(padded_rows(1, SLOTS, kind)[0] for kind in kinds))


@inlined
def random_bits(seed: np.uint64, position: int) -> np.uint64:
    """The number at `position` of the SplitMix64 stream that starts at `seed`."""
    bits = seed + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(seed: np.uint64, position: int) -> np.float32:
    """A number in [0, 1)."""
    top = np.int32(random_bits(seed, position) >> np.uint64(40))
    return np.float32(top) * np.float32(2.0**-24)


@inlined
def draw_topics(slots: Slots, n_topics: int) -> None:
    """Turn each slot's running sums and share into a topic."""
    sums, share, topic = slots.sums, slots.share, slots.topic
    pick_lanes(sums, share, topic)
    vectors = sums.shape[1] // LANES
    while vectors > 1:
        step = (vectors >> 1) * LANES
        for slot in range(SLOTS):
            passed = sums[slot, topic[slot] + np.uint64(step - LANES)] <= share[slot]
            topic[slot] += step_if(passed, step)
        vectors -= vectors >> 1
    for slot in range(SLOTS):
        # Rounding can step into the padding, about once in 2^24 draws.
        topic[slot] = min(topic[slot], np.uint32(n_topics - 1))


@inlined
def draw_parent(running: np.ndarray, n_parents: int, seed: np.uint64, position: int) -> int:
    """A token's second draw, of an author or a super-topic, from their running sums."""
    target, chosen = running[n_parents - 1] * uniform(~seed, position), 0
    for parent in range(n_parents - 1):
        chosen += running[parent] <= target
    return chosen
