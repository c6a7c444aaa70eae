"""What a sweeping kernel is given: one cell of the grid, and the counts that it may change."""

from typing import NamedTuple

import numpy as np

from lda.kernels.compiling import inlined


class Cell(NamedTuple):
    """The tokens of one block of documents that belong to one block of words."""

    words: np.ndarray  # Each token's row of `word_topic`, for the whole corpus.
    topics: np.ndarray  # Each token's topic, for the whole corpus.
    bounds: np.ndarray  # Where each document of the block starts each word block, and ends.
    first_document: int
    word_block: int
    word_topic: np.ndarray
    totals: np.ndarray  # Tokens in each topic: this cell's own copy.
    n_topics: int
    beta: np.float32
    beta_sum: np.float32
    seed: np.uint64


@inlined
def count_token(cell: Cell, token: int, topic: int, change: int) -> None:
    cell.word_topic[cell.words[token], topic] += change
    cell.totals[topic] += change


@inlined
def topic_size(cell: Cell, topic: int) -> np.float32:
    """The denominator of every model's word term: n_k + V beta."""
    return np.float32(cell.totals[topic]) + cell.beta_sum
