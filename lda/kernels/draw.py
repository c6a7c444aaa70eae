"""The draw that every model shares: one topic, in proportion to a product of two rows."""

import numpy as np

from lda.kernels.compiling import inlined
from lda.kernels.vectors import LANES, pick_lane


@inlined
def uniform(seed: np.uint64, position: int) -> np.float32:
    """The number in [0, 1) at `position` of the SplitMix64 stream that starts at `seed`."""
    bits = seed + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def pick_topic(
    sums: np.ndarray, slot: int, lane: np.uint64, remainder: np.float32, n_topics: int
) -> np.uint64:
    """Finish the draw that `pick_lane` began, by bisecting that lane's running sums."""
    topic = lane
    vectors = sums.shape[1] // LANES
    while vectors > 1:
        half = vectors >> 1
        passed = sums[slot, topic + np.uint64((half - 1) * LANES)] <= remainder
        topic += np.uint64(half * LANES) * np.uint64(passed)
        vectors -= half
    # Rounding can step into the padding, about once in 2^24 draws.
    return min(topic, np.uint64(n_topics - 1))


@inlined
def draw_topic(
    table: np.ndarray,
    row: int,
    offset: np.float32,
    weights: np.ndarray,
    sums: np.ndarray,
    n_topics: int,
    share: np.float32,
) -> np.uint64:
    """The topic at which `share` of the sum of `(table[row] + offset) * weights[0]` is reached."""
    lane, remainder = pick_lane(table, row, offset, weights, sums, 0, share)
    return pick_topic(sums, 0, lane, remainder, n_topics)
