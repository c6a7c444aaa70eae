"""Latent Dirichlet allocation, by collapsed Gibbs sampling (Griffiths and Steyvers 2004)."""

from typing import Any

import numpy as np

from lda.chain import Chain, Settings, normalised
from lda.estimator import Estimator, NewDocuments
from lda.kernels.cell import Cell
from lda.kernels.fold_in import fold_in
from lda.kernels.lda import empty_slots, sweep_cell
from lda.kernels.vectors import padded
from lda.priors import Evidence, Tally
from lda.schedule import Grid, Workers


class LDAChain(Chain):
    def sweep_cell(self, cell: Cell) -> None:
        slots = empty_slots(self.grid.in_flight, self.n_topics)
        sweep_cell(cell, padded(self.alpha[None])[0], slots)

    def review_mixtures(self, learn: bool) -> float:
        cells = Tally.of_documents(self.grid.starts, self.topics, self.totals)
        evidence = Evidence(cells, Tally.of_values(self.grid.lengths))
        if learn:
            self.alpha = evidence.improve(self.alpha)
        return evidence.log_likelihood(self.alpha)


class LDA(Estimator):
    """Latent Dirichlet allocation. A seed gives the same model on any number of threads."""

    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        return LDAChain(grid, settings, workers)

    def _collect(self, chain: Chain) -> None:
        self.doc_topic_ = normalised(chain.take_mean("doc_topic"), chain.alpha)

    def _fold_in(self, documents: NewDocuments, out: np.ndarray) -> None:
        alpha, seed = self.alpha_.astype(np.float32), np.uint64(self.seed_ % 2**64)
        tokens = documents.words, documents.topics, documents.starts
        fold_in(*tokens, documents.word_topic, alpha, seed, empty_slots(1, len(alpha)), out)
