"""Who samples what, and when: the reason that the number of threads cannot change a result.

Documents and words are each cut into the same number of blocks. The cells on one diagonal of
that grid share no document and no word, so they can be sampled at once, in any order.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse

# Below this size the sampler is the exact sequential one: stale counts would matter, and
# threads would not pay.
EXACT_BELOW_TOKENS = 50_000
DOCUMENTS_IN_FLIGHT = 8
LONG_DOCUMENT_TOKENS = 200


def plan(n_documents: int, n_tokens: int) -> tuple[int, int]:
    """The number of blocks and of documents in flight, from the corpus's size alone."""
    if n_tokens < EXACT_BELOW_TOKENS:
        return 1, 1
    # A document is opened once for each word block, which short documents cannot afford often.
    return (8 if n_tokens >= LONG_DOCUMENT_TOKENS * n_documents else 4), DOCUMENTS_IN_FLIGHT


def tokens_of(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Every token's word, document by document, and where each document starts."""
    words = np.repeat(counts.indices.astype(np.uint32), counts.data)
    return words, np.append(0, np.cumsum(counts.sum(axis=1))).astype(np.uint64)


def even_spans(starts: np.ndarray, n_spans: int) -> list[slice]:
    """Runs of documents with about the same number of tokens in each."""
    cuts = np.searchsorted(starts, np.arange(n_spans) * int(starts[-1]) // n_spans)
    return [slice(*pair) for pair in pairwise([*cuts.tolist(), len(starts) - 1])]


class Grid:
    """The corpus as tokens, ordered by document and within a document by word block."""

    def __init__(self, counts: sparse.csr_array) -> None:
        self.n_documents, self.n_words = counts.shape
        self.n_blocks, self.in_flight = plan(self.n_documents, int(counts.data.sum()))

        # Dealing the words out by frequency balances the blocks, and keeps busy rows together.
        block_rows = -(-self.n_words // self.n_blocks)
        ranks = np.argsort(np.argsort(-counts.sum(axis=0), kind="stable"))
        rounds, seats = np.divmod(ranks, self.n_blocks)
        blocks = np.where(rounds % 2, self.n_blocks - 1 - seats, seats)
        self.n_rows = block_rows * self.n_blocks
        self.word_rows = (blocks * block_rows + rounds).astype(np.int32)

        arrays = counts.data.copy(), self.word_rows[counts.indices], counts.indptr
        dealt = sparse.csr_array(arrays, shape=(self.n_documents, self.n_rows))
        dealt.sort_indices()
        self.words, self.starts = tokens_of(dealt)
        self.lengths = np.diff(self.starts).astype(np.int32)
        self.spans = even_spans(self.starts, self.n_blocks)

        runs = counts @ np.eye(self.n_blocks, dtype=np.int32)[blocks]
        self.bounds = np.cumsum(np.column_stack([self.starts[:-1], runs]), axis=1, dtype=np.uint64)

    def starts_of(self, span: slice) -> np.ndarray:
        return self.starts[span.start : span.stop + 1]


class Workers:
    """Runs a function on several items at once. With one thread there is no pool."""

    def __init__(self, n_threads: int | None) -> None:
        if n_threads is None:
            usable = getattr(os, "sched_getaffinity", None)
            n_threads = len(usable(0)) if usable else os.cpu_count() or 1
        self.n_threads = n_threads
        self._pool = ThreadPoolExecutor(n_threads, thread_name_prefix="lda")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        items = list(items)
        run = self._pool.map if self.n_threads > 1 and len(items) > 1 else map
        return list(run(function, items))
