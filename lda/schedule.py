"""Who samples what, and when: the reason that the number of threads cannot change a result.

Documents and words are each cut into the same number of blocks. The cells on one diagonal of
that grid share no document and no word, so they can be sampled at once, in any order.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse

from lda.cores import usable_cores
from lda.kernels.vectors import SLOTS

# Documents in flight and cells on a diagonal each work from slightly stale counts. Below these
# sizes that could matter, and would save little time.
IN_FLIGHT_FROM_TOKENS = 5_000
BLOCKS_FROM_TOKENS = {2: 40_000, 4: 200_000, 8: 1_000_000}
LONG_DOCUMENT_TOKENS = 200


def plan(n_documents: int, n_tokens: int) -> tuple[int, int]:
    """The number of blocks and of documents in flight, from the corpus's size alone."""
    n_blocks = max((n for n, least in BLOCKS_FROM_TOKENS.items() if n_tokens >= least), default=1)
    if n_tokens < LONG_DOCUMENT_TOKENS * n_documents:
        n_blocks = min(n_blocks, 4)  # A document is opened once for each word block.
    while n_blocks > 2 and n_documents < 4 * SLOTS * n_blocks:  # Too few to keep the slots busy.
        n_blocks //= 2
    return n_blocks, (SLOTS if n_tokens >= IN_FLIGHT_FROM_TOKENS else 1)


class Grid:
    """A corpus as tokens, ordered by document and within a document by word block."""

    def __init__(
        self, counts: sparse.csr_array, word_blocks: np.ndarray, n_spans: int, in_flight: int
    ) -> None:
        self.n_documents, self.n_words = counts.shape
        self.n_blocks, self.in_flight = int(word_blocks.max(initial=0)) + 1, in_flight
        self.word_rows = np.argsort(np.argsort(word_blocks, kind="stable")).astype(np.int32)

        arrays = counts.data.copy(), self.word_rows[counts.indices], counts.indptr
        by_block = sparse.csr_array(arrays, shape=counts.shape)
        by_block.sort_indices()
        self.words = np.repeat(by_block.indices.astype(np.uint32), by_block.data)

        runs = counts @ np.eye(self.n_blocks, dtype=np.int32)[word_blocks]
        self.lengths = runs.sum(axis=1, dtype=np.int32)
        self.starts = np.append(0, np.cumsum(self.lengths)).astype(np.uint64)
        self.bounds = np.cumsum(np.column_stack([self.starts[:-1], runs]), axis=1, dtype=np.uint64)

        cuts = np.searchsorted(self.starts, np.arange(n_spans) * len(self.words) // n_spans)
        self.spans = [slice(*pair) for pair in pairwise([*cuts.tolist(), self.n_documents])]

    @classmethod
    def for_fitting(cls, counts: sparse.csr_array) -> Self:
        n_blocks, in_flight = plan(counts.shape[0], int(counts.data.sum()))
        n_blocks = min(n_blocks, counts.shape[1])
        # Dealing the words out by frequency, back and forth, balances the blocks.
        ranks = np.argsort(np.argsort(-counts.sum(axis=0), kind="stable"))
        rounds, seats = np.divmod(ranks, n_blocks)
        return cls(counts, np.where(rounds % 2, n_blocks - 1 - seats, seats), n_blocks, in_flight)

    @classmethod
    def for_folding_in(cls, counts: sparse.csr_array, n_threads: int) -> Self:
        """New documents change no shared count, so any division of them gives the same result."""
        n_spans = max(1, min(n_threads, counts.nnz // 1000))
        return cls(counts, np.zeros(counts.shape[1], np.intp), n_spans, SLOTS)

    def starts_of(self, span: slice) -> np.ndarray:
        return self.starts[span.start : span.stop + 1]

    def by_token(self, values: np.ndarray) -> np.ndarray:
        """Each document's value, repeated for each of its tokens."""
        return np.repeat(values, self.lengths)


class Workers:
    """Runs a function on several items at once. With one thread, none is started."""

    def __init__(self, n_threads: int | None) -> None:
        self.n_threads = n_threads or usable_cores()
        self._pool = ThreadPoolExecutor(self.n_threads, thread_name_prefix="lda")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        """The caller works too: waking a thread can take as long as a small cell does."""
        results = list(items)
        waiting = enumerate(results)

        def work() -> None:
            for position, item in waiting:
                results[position] = function(item)

        others = [self._pool.submit(work) for _ in range(min(self.n_threads, len(results)) - 1)]
        work()
        for other in others:
            other.result()
        return results
