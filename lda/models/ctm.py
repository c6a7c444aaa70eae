"""The correlated topic model (Blei and Lafferty 2006), by stochastic EM.

A document's mixture is the softmax of Gaussian logits. Each sweep samples the logits and the
tokens' topics, and sets the Gaussian's mean and covariance from the sampled logits.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from lda.algebra import repeatable_algebra
from lda.chain import Chain, Settings, normalised
from lda.estimator import Estimator
from lda.kernels import ctm
from lda.kernels.draw import Slots
from lda.kernels.sweep import Cell
from lda.kernels.vectors import padded_rows
from lda.models.lda import WarmStartedChain
from lda.schedule import Grid, Workers

_ROWS_AT_ONCE = 4096
_LEAST_ALPHA_SUM = 4


class CTMChain(WarmStartedChain):
    saved = (*Chain.saved, "logits", "mean", "covariance")

    def __init__(self, grid: Grid, settings: Settings, workers: Workers) -> None:
        super().__init__(grid, settings, workers)
        n_topics = len(settings.alpha)
        self.logits = np.empty((0, n_topics), np.float32)
        self.mixtures = padded_rows(grid.n_documents, n_topics)
        self.mean, self.covariance = np.zeros(n_topics), np.eye(n_topics)
        self._prior: ctm.Gaussian | None = None

    def leave_lda(self, doc_topic: np.ndarray) -> None:
        doc_topic += self.alpha.astype(np.float32)
        self.logits = np.log(doc_topic, out=doc_topic)

    def sweep(self) -> None:
        if not self.is_warming_up:
            if self.learning:
                self._estimate_gaussian()
            self._update_logits()
        super().sweep()

    def sweep_cell(self, cell: Cell, slots: Slots) -> None:
        if self.is_warming_up:
            super().sweep_cell(cell, slots)
        else:
            ctm.sweep_ctm(cell, slots, self.mixtures)

    def _estimate_gaussian(self) -> None:
        """Estimate from centred logits: adding a constant to a document's changes no mixture."""
        n_documents, n_topics = self.logits.shape
        starts = range(0, n_documents, _ROWS_AT_ONCE)
        total, scatter = np.zeros(n_topics), np.zeros((n_topics, n_topics))
        with repeatable_algebra():
            for group in range(0, len(starts), self.workers.n_threads):
                parts = self.workers.map(self._moments, starts[group:][: self.workers.n_threads])
                for first, second in parts:
                    total += first
                    scatter += second

        self.mean = total / n_documents
        scatter -= n_documents * np.outer(self.mean, self.mean)
        # As if there were one more document a topic, with independent logits of variance 1.
        scatter += n_topics * np.eye(n_topics) - 1
        self.covariance = scatter / (n_documents + n_topics)
        self._prior = None

    def _moments(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        logits = self.logits[start : start + _ROWS_AT_ONCE]
        centred = logits - logits.mean(axis=1, keepdims=True)
        return centred.sum(axis=0, dtype=np.float64), centred.T @ centred

    def _update_logits(self) -> None:
        if self._prior is None:
            with repeatable_algebra():
                # The constant that centring removed is given a variance of 1.
                precision = np.linalg.inv(self.covariance + 1)
            self._prior = ctm.Gaussian(self.mean.astype(np.float32), precision.astype(np.float32))

        seed = self.random(1).integers(2**64, dtype=np.uint64)
        noise = ctm.Noise(ctm.NORMALS, ctm.EXPONENTIALS, seed, 2**32 if self.learning else 0)
        state = self.grid.starts, self.topics, self.logits, self.mixtures, self._prior, noise

        def update(span: slice) -> None:
            ctm.update_logits((span.start, span.stop), *state, ctm.empty_batch(self.n_topics))

        self.workers.map(update, self.grid.spans)

    def review_mixtures(self, learn: bool) -> float:
        if self.is_warming_up:
            return super().review_mixtures(learn)
        documents = self.grid.by_token(np.arange(self.grid.n_documents, dtype=np.int32))
        return float(np.log(self.mixtures[documents, self.topics]).sum(dtype=np.float64))

    def advance(self) -> None:
        super().advance()
        # Sampled mixtures are noisier than counts, so no sweep between the samples is wasted.
        if self.sweeps_done >= min(self.settings.samples):
            self.add_to_sum("doc_topic", self.mixtures[:, : self.n_topics])

    def add_sample(self) -> None:
        self.add_to_sum("mean", self.mean)
        self.add_to_sum("covariance", self.covariance)

    def take_doc_topic(self) -> np.ndarray:
        return normalised(self.take_mean("doc_topic"))


class CTM(Estimator):
    """The correlated topic model. `alpha` applies only to the LDA sweeps with which it starts."""

    _fold_in_samples = range(61, 361)  # Logits move more slowly than counts.

    def _settings(self) -> Settings:
        """Under a sparse prior, the warm-up would merge topics that are strongly correlated."""
        settings = super()._settings()
        scale = max(1, _LEAST_ALPHA_SUM / sum(settings.alpha))
        return replace(settings, alpha=tuple(scale * alpha for alpha in settings.alpha))

    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        return CTMChain(grid, settings, workers)

    def _collect(self, chain: CTMChain) -> None:
        self.mean_ = chain.take_mean("mean").astype(np.float64)
        self.covariance_ = chain.take_mean("covariance").astype(np.float64)
        spread = np.sqrt(np.diag(self.covariance_))
        self.correlation_ = np.clip(self.covariance_ / np.outer(spread, spread), -1, 1)

    def _impose(self, chain: CTMChain, *data: Any) -> None:
        chain.mean, chain.covariance = self.mean_, self.covariance_
        chain.logits = np.log(chain.document_counts() + self.alpha_.astype(np.float32))
        chain.logits -= chain.logits.mean(axis=1, keepdims=True)
