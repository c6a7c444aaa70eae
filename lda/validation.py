"""Checks of what callers pass in. Each failure is a ValueError that names the cause."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

MAX_TOKENS = 2**31 - 1  # Counts are 32-bit integers.
PRIOR_RANGE = (1e-8, 1e6)  # Products of priors and counts must stay within float32.


def whole_number(name: str, value: Any, lowest: int, highest: float = np.inf) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if lowest <= number <= highest:
            return number
    span = f"of at least {lowest}" if highest == np.inf else f"from {lowest} to {highest:,}"
    raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")


def prior(name: str, value: Any, size: int = 1) -> np.ndarray:
    """A Dirichlet prior with `size` entries, given as one number or as all of them."""
    values, (lowest, highest) = np.asarray(value), PRIOR_RANGE
    if values.dtype.kind not in "iuf" or values.shape not in {(), (size,)}:
        choices = "a number" if size == 1 else f"a number or a list of {size} numbers"
        raise ValueError(f"{name} must be {choices}, not {value!r}.")
    if not np.all((values >= lowest) & (values <= highest)):
        raise ValueError(f"{name} must be between {lowest:g} and {highest:g}, not {value!r}.")
    return np.full(size, values, np.float64)


def count_matrix(counts: Any, name: str = "counts") -> sparse.csr_array:
    """A copy of `counts` in one canonical form, however the caller stored it."""
    try:
        source = counts if sparse.issparse(counts) else np.asarray(counts)
    except ValueError:  # Rows of different lengths.
        source = np.empty(0)
    if source.ndim != 2 or source.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be a matrix of numbers, with a row for each document.")
    matrix = sparse.csr_array(source)
    if not np.all(np.isfinite(matrix.data)):
        raise ValueError(f"{name} contains NaN or infinity.")
    if np.any(matrix.data < 0):
        raise ValueError(f"{name} contains negative numbers.")
    if matrix.dtype.kind == "f" and np.any(matrix.data != np.rint(matrix.data)):
        raise ValueError(f"{name} contains fractions. Pass whole counts, not weights like TF-IDF.")
    if matrix.data.sum(dtype=np.float64) > MAX_TOKENS:
        raise ValueError(f"{name} adds up to more than the limit of {MAX_TOKENS:,} tokens.")

    arrays = matrix.data.astype(np.int32), matrix.indices.copy(), matrix.indptr.copy()
    matrix = sparse.csr_array(arrays, shape=matrix.shape)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix
