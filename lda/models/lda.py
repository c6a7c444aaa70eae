"""Latent Dirichlet allocation, by collapsed Gibbs sampling (Griffiths and Steyvers 2004)."""

from abc import abstractmethod
from typing import Any

import numpy as np

from lda.chain import Chain, Settings
from lda.estimator import Estimator
from lda.kernels.counting import count_pairs
from lda.kernels.draw import Slots
from lda.kernels.lda import Mixtures, sweep_lda
from lda.kernels.sweep import Cell
from lda.kernels.vectors import SLOTS, padded, padded_rows
from lda.priors import Evidence, Tally
from lda.schedule import Grid, Workers

# With more topics than this, counting a document's afresh is quicker than fetching stored counts.
STORED_UP_TO_TOPICS = 128


class LDAChain(Chain):
    def recount(self) -> None:
        super().recount()
        self.doc_topic: np.ndarray | None = None
        if self.n_topics <= STORED_UP_TO_TOPICS:
            self.doc_topic = padded_rows(self.grid.n_documents, self.n_topics, np.int32)
            documents = self.grid.by_token(np.arange(self.grid.n_documents, dtype=np.uint32))
            count_pairs(documents, self.topics, self.doc_topic)

    def sweep_cell(self, cell: Cell, slots: Slots) -> None:
        alpha = padded(self.alpha)
        if self.doc_topic is None:
            sweep_lda(cell, slots, Mixtures(alpha, padded_rows(SLOTS, len(alpha), np.int32), ()))
        else:
            sweep_lda(cell, slots, Mixtures(alpha, self.doc_topic, (True,)))

    def review_mixtures(self, learn: bool) -> float:
        cells = Tally.of_documents(self.grid.starts, self.topics, self.totals)
        evidence = Evidence(cells, Tally.of_values(self.grid.lengths))
        if learn:
            self.alpha = evidence.improve(self.alpha)
        return evidence.log_likelihood(self.alpha)


class WarmStartedChain(LDAChain):
    """The chain of a richer model, which warms up with LDA's cheaper sweeps."""

    @abstractmethod
    def leave_lda(self, doc_topic: np.ndarray) -> None:
        """Start the model's own variables from each document's topic counts."""

    def advance(self) -> None:
        if self.learning and self.sweeps_done == self.settings.warm_up:
            self.leave_lda(self.document_counts())
        super().advance()


class LDA(Estimator):
    """Latent Dirichlet allocation. A seed gives the same model on any number of threads."""

    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        return LDAChain(grid, settings, workers)
