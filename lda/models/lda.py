"""Latent Dirichlet allocation, by collapsed Gibbs sampling (Griffiths and Steyvers 2004)."""

from abc import abstractmethod
from typing import Any

import numpy as np

from lda.chain import Chain, Settings
from lda.estimator import Estimator
from lda.kernels.draw import empty_slots
from lda.kernels.lda import Mixtures, sweep_lda
from lda.kernels.sweep import Cell
from lda.kernels.vectors import SLOTS, padded, padded_rows
from lda.priors import Evidence, Tally
from lda.schedule import Grid, Workers

WARM_UP_SHARE = 0.4


class LDAChain(Chain):
    def sweep_cell(self, cell: Cell) -> None:
        mixtures = Mixtures(padded(self.alpha), padded_rows(SLOTS, self.n_topics, np.int32))
        sweep_lda(cell, empty_slots(self.n_topics), mixtures)

    def review_mixtures(self, learn: bool) -> float:
        cells = Tally.of_documents(self.grid.starts, self.topics, self.totals)
        evidence = Evidence(cells, Tally.of_values(self.grid.lengths))
        if learn:
            self.alpha = evidence.improve(self.alpha)
        return evidence.log_likelihood(self.alpha)


class WarmStartedChain(LDAChain):
    """The chain of a richer model, which finds its first topics with LDA's cheaper sweeps."""

    @abstractmethod
    def leave_lda(self, doc_topic: np.ndarray) -> None:
        """Start the model's own variables from each document's topic counts."""

    @property
    def warm_up(self) -> int:
        return int(self.settings.n_sweeps * WARM_UP_SHARE) if self.learning else 0

    @property
    def is_lda(self) -> bool:
        return self.sweeps_done <= self.warm_up

    def advance(self) -> None:
        if self.learning and self.sweeps_done == self.warm_up:
            self.leave_lda(self.document_counts())
        super().advance()

    def document_counts(self) -> np.ndarray:
        counts = np.zeros((self.grid.n_documents, self.n_topics), np.float32)
        self.count_by_document(self.topics, counts)
        return counts


class LDA(Estimator):
    """Latent Dirichlet allocation. A seed gives the same model on any number of threads."""

    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        return LDAChain(grid, settings, workers)
