"""Mid-ranks in which values that differ only by floating-point noise are ties."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

RELATIVE_NOISE = 1e-12


def noise_of(*samples: Floats) -> float:
    """The gap below which two numbers computed from these samples count as equal.

    The scale is the ninth decile of the magnitudes, so that one wild value cannot tie the rest.
    """
    sizes = np.abs(np.concatenate(samples))
    sizes = np.sort(sizes[sizes > 0])
    return RELATIVE_NOISE * float(sizes[math.ceil(0.9 * len(sizes)) - 1]) if len(sizes) else 0.0


def doubled_ranks(values: Floats, noise: float) -> Integers:
    """Twice the mid-ranks, which are whole numbers and so can be counted over exactly."""
    order = np.argsort(values)
    ordered = values[order]
    is_edge = np.ones(len(values) + 1, dtype=bool)
    is_edge[1:-1] = ordered[1:] - ordered[:-1] > noise
    edges = np.flatnonzero(is_edge)

    ranks = np.empty(len(values), dtype=np.int64)
    ranks[order] = np.repeat(edges[:-1] + edges[1:] + 1, edges[1:] - edges[:-1])
    return ranks


def ranks_within_rows(rows: Floats) -> Integers:
    """Doubled mid-ranks of each participant's own values."""
    gaps = rows[:, :, None] - rows[:, None, :]
    signs = np.sign(gaps) * (np.abs(gaps) > noise_of(rows.ravel()))
    return signs.sum(axis=2).astype(np.int64) + rows.shape[1] + 1


def without_noise(value: float, noise: float) -> float:
    """Turn 0.30000000000000004 into 0.3, and 1e-17 into 0."""
    return 0.0 if abs(value) <= noise else float(f"{value:.12g}")
