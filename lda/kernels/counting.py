"""Counts derived from the tokens' assignments."""

import numpy as np

from lda.kernels.compiling import kernel


@kernel
def count_pairs(rows: np.ndarray, columns: np.ndarray, table: np.ndarray) -> None:
    """Add one to `table` for each token's row and column."""
    for token in range(len(rows)):
        table[rows[token], columns[token]] += 1


@kernel
def count_by_document(
    starts: np.ndarray, labels: np.ndarray, counts: np.ndarray, table: np.ndarray
) -> None:
    """Add each document's count of each label to its row of `table`.

    `counts` is a row of integer zeros: adding one at a time to a float32 stalls at 2^24.
    """
    for document in range(len(starts) - 1):
        for token in range(starts[document], starts[document + 1]):
            counts[labels[token]] += 1
        for label in range(len(counts)):
            table[document, label] += np.float32(counts[label])
            counts[label] = 0


@kernel
def tally_documents(
    starts: np.ndarray,
    labels: np.ndarray,
    offsets: np.ndarray,
    cursors: np.ndarray,
    out: np.ndarray,
) -> None:
    """Count in `out[offsets[k] + n]` the documents with more than n tokens labelled k.

    `cursors` is a copy of `offsets`.
    """
    for document in range(len(starts) - 1):
        for token in range(starts[document], starts[document + 1]):
            out[cursors[labels[token]]] += 1
            cursors[labels[token]] += np.uint64(1)
        for token in range(starts[document], starts[document + 1]):
            cursors[labels[token]] = offsets[labels[token]]


@kernel
def tally_table(table: np.ndarray, offsets: np.ndarray, out: np.ndarray) -> None:
    """Count in `out[offsets[k] + n]` the rows with more than n in column k."""
    for row in range(len(table)):
        for column in range(len(offsets)):
            for level in range(table[row, column]):
                out[offsets[column] + np.uint64(level)] += 1
