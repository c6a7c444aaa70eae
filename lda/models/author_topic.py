"""The author-topic model (Rosen-Zvi et al. 2004): each token is written by one of its authors."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from lda import validation
from lda.chain import Chain, Settings, normalised
from lda.estimator import Estimator, Folder, Progress
from lda.kernels.author_topic import Authors, sweep_author_topic
from lda.kernels.counting import count_pairs
from lda.kernels.draw import Slots
from lda.kernels.sweep import Cell
from lda.kernels.vectors import padded, padded_rows
from lda.priors import Evidence, Tally
from lda.schedule import Grid, Workers

MAX_AUTHORS_OF_A_DOCUMENT = 2**16 - 1


class AuthorTopicChain(Chain):
    saved = (*Chain.saved, "credits")

    def __init__(
        self, grid: Grid, settings: Settings, workers: Workers, authors: sparse.csr_array
    ) -> None:
        super().__init__(grid, settings, workers)
        self.lists, self.list_starts = authors.indices.astype(np.uint32), authors.indptr.astype(int)
        self.longest_list = np.diff(self.list_starts).max(initial=1)
        self.n_authors = authors.shape[1]
        self.earlier_work = np.empty((0, 0))  # Counts that the first authors start from.
        # Each token's place in its document's list of authors, dealt out in turn to begin with.
        places = np.arange(len(grid.words), dtype=np.int32)
        places -= grid.by_token(grid.starts[:-1].astype(np.int32))
        places %= grid.by_token(np.diff(self.list_starts).astype(np.int32))
        self.credits = places.astype(np.uint16)

    def recount(self) -> None:
        super().recount()
        self.author_topic = padded_rows(self.n_authors, self.n_topics, np.int32)
        n_known, n_topics = self.earlier_work.shape
        self.author_topic[:n_known, :n_topics] = self.earlier_work
        authors = self.lists[self.grid.by_token(self.list_starts[:-1]) + self.credits]
        count_pairs(authors, self.topics, self.author_topic)
        self.sizes = self.author_topic.sum(axis=1, dtype=np.int32)

    def sweep_diagonal(self, cells: list[Cell]) -> None:
        if self.learning:  # Co-authorship links the blocks of documents, so cells take turns.
            for cell in cells:
                self.sweep_cell(cell, self.slots[0])
        else:
            super().sweep_diagonal(cells)

    def sweep_cell(self, cell: Cell, slots: Slots) -> None:
        authors = Authors(
            credits=self.credits,
            lists=self.lists,
            list_starts=self.list_starts,
            counts=self.author_topic,
            sizes=self.sizes,
            alpha=padded(self.alpha[None]),
            alpha_sum=np.float32(self.alpha.sum()),
            running=np.zeros(self.longest_list, np.float32),
        )
        sweep_author_topic(cell, slots, authors)

    def review_mixtures(self, learn: bool) -> float:
        evidence = Evidence(Tally.of_table(self.author_topic), Tally.of_values(self.sizes))
        if learn:
            self.alpha = evidence.improve(self.alpha)
        choices = np.sum(self.grid.lengths * np.log(np.diff(self.list_starts)))
        return evidence.log_likelihood(self.alpha) - float(choices)

    def add_sample(self) -> None:
        super().add_sample()
        if self.learning:
            self.add_to_sum("author_topic", self.author_topic[:, : self.n_topics])


class AuthorTopic(Estimator):
    """The author-topic model. `authors` is a matrix of documents by authors, nonzero where one
    wrote the other. A document with no author is treated as the only work of an unnamed one.
    """

    def fit(
        self,
        counts: Any,
        authors: Any = None,
        *,
        progress: Progress | None = None,
        checkpoint: Folder | None = None,
    ) -> Self:
        counts = validation.count_matrix(counts)
        if authors is None:
            raise ValueError("AuthorTopic needs authors: a matrix of documents by authors.")
        named = _authorship(authors, counts.shape[0])
        self._fit(counts, progress, checkpoint, _with_unnamed(named))
        self.author_topic_: np.ndarray = self.author_topic_[: named.shape[1]]
        self.author_tokens_: np.ndarray = self.author_tokens_[: named.shape[1]]
        return self

    def transform(self, counts: Any, authors: Any = None) -> np.ndarray:
        """The mixtures of new documents, by authors known from `fit` or by none."""
        counts = self._check_new(counts)
        shape = counts.shape[0], len(self.author_topic_)
        named = _authorship(sparse.csr_array(shape) if authors is None else authors, shape[0])
        if named.shape != shape:
            raise ValueError(f"authors must have the {shape[1]} columns that it had in fit.")
        # Each document works on its own copy of its authors, so that it affects no other.
        arrays = named.data, np.arange(named.nnz), named.indptr
        copies = sparse.csr_array(arrays, shape=(shape[0], named.nnz))
        return self._transform(counts, _with_unnamed(copies), named.indices)

    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        return AuthorTopicChain(grid, settings, workers, data[0])

    def _collect(self, chain: AuthorTopicChain) -> None:
        counts = chain.take_mean("author_topic")
        self.author_tokens_ = counts.sum(axis=1)
        self.author_topic_ = normalised(counts, chain.alpha)

    def _impose(self, chain: AuthorTopicChain, *data: Any) -> None:
        known, alpha = data[1], self.alpha_.astype(np.float32)
        counts = self.author_topic_[known] * (self.author_tokens_[known, None] + alpha.sum())
        chain.earlier_work = np.rint(counts - alpha).clip(0)


def _authorship(authors: Any, n_documents: int) -> sparse.csr_array:
    matrix = validation.count_matrix(authors, "authors").astype(bool)
    if matrix.shape[0] != n_documents:
        raise ValueError(f"authors has {matrix.shape[0]} rows, but counts has {n_documents}.")
    if np.diff(matrix.indptr).max(initial=0) > MAX_AUTHORS_OF_A_DOCUMENT:
        raise ValueError(f"A document has more than {MAX_AUTHORS_OF_A_DOCUMENT:,} authors.")
    return matrix


def _with_unnamed(authors: sparse.csr_array) -> sparse.csr_array:
    """Add a column for each document that has no author."""
    orphans = np.flatnonzero(np.diff(authors.indptr) == 0)
    unnamed = sparse.eye_array(authors.shape[0], dtype=bool, format="csc")[:, orphans]
    return sparse.hstack([authors, unnamed], format="csr")
