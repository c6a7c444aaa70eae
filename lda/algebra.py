"""Matrix algebra whose bits do not depend on the number of processors."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np  # noqa: F401  The controller finds only libraries that are already loaded.
from threadpoolctl import ThreadpoolController

_BLAS, _LOCK = ThreadpoolController(), threading.Lock()


@contextmanager
def repeatable_algebra() -> Iterator[None]:
    """BLAS orders its sums by its number of threads, which is a setting of the whole process."""
    with _LOCK, _BLAS.limit(limits=1, user_api="blas"):
        yield
