"""Four-level pachinko allocation (Li and McCallum 2006): root, super-topics, topics, words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from lda import validation
from lda.chain import Chain, Settings, normalised
from lda.estimator import Estimator
from lda.kernels.draw import Slots
from lda.kernels.pam import add_pam_mixtures, hierarchy, sweep_pam
from lda.kernels.sweep import Cell
from lda.models.lda import WarmStartedChain
from lda.priors import Evidence, Tally, match_moments
from lda.schedule import Grid, Workers

MAX_SUPER_TOPICS = 100
_CLUSTER_STARTS, _CLUSTER_STEPS, _CLUSTER_SAMPLE = 8, 15, 10_000


class PAMChain(WarmStartedChain):
    saved = (*Chain.saved, "supers", "priors")

    def __init__(
        self, grid: Grid, settings: Settings, workers: Workers, n_supers: int, root_prior: float
    ) -> None:
        super().__init__(grid, settings, workers)
        self.n_supers, self.root_prior = n_supers, root_prior
        self.supers = np.zeros(len(grid.words), np.uint16)
        self.priors = np.tile(settings.alpha, (n_supers, 1))

    def leave_lda(self, doc_topic: np.ndarray) -> None:
        """Equal super-topics take long to part, so each starts from a cluster of documents."""
        clusters = _cluster(doc_topic, self.n_supers, self.random(1))
        self.supers = self.grid.by_token(clusters.astype(np.uint16))
        self.priors = np.array(
            [match_moments(doc_topic[clusters == cluster]) for cluster in range(self.n_supers)]
        )

    def sweep_cell(self, cell: Cell, slots: Slots) -> None:
        if self.is_warming_up:
            super().sweep_cell(cell, slots)
        else:
            model = hierarchy(self.supers, self.priors, self.root_prior)
            sweep_pam(cell, slots, model)

    def review_mixtures(self, learn: bool) -> float:
        if self.is_warming_up:
            return super().review_mixtures(learn)
        paths = self.supers.astype(np.uint32) * np.uint32(self.n_topics) + self.topics
        supers = self._tally(self.supers, self.n_supers)
        below = Evidence(self._tally(paths, self.priors.size), supers)
        self.priors = below.improve(self.priors)
        root = Evidence(supers, Tally.of_values(self.grid.lengths))
        root_prior = np.full(self.n_supers, self.root_prior)
        return root.log_likelihood(root_prior) + below.log_likelihood(self.priors)

    def _tally(self, labels: np.ndarray, n_labels: int) -> Tally:
        return Tally.of_documents(self.grid.starts, labels, np.bincount(labels, minlength=n_labels))

    def add_sample(self) -> None:
        self.add_by_document("doc_super", self.supers, self.n_supers)
        table = self.sum_of("doc_topic", (self.grid.n_documents, self.n_topics))
        tokens = self.supers, self.topics
        priors = np.column_stack([self.priors, self.priors.sum(axis=1)])

        def add(span: slice) -> None:
            scratch = np.zeros(self.n_supers), np.zeros(self.n_topics)
            starts = self.grid.starts_of(span)
            add_pam_mixtures(starts, *tokens, priors, self.root_prior, scratch, table[span])

        self.workers.map(add, self.grid.spans)

    def take_doc_topic(self) -> np.ndarray:
        return normalised(self.take_mean("doc_topic"))


def _cluster(doc_topic: np.ndarray, n_clusters: int, random: np.random.Generator) -> np.ndarray:
    """Spherical k-means on the square roots of the mixtures: the best of several starts."""
    points = sparse.csr_array(doc_topic)
    points = (sparse.diags_array(1 / np.maximum(doc_topic.sum(axis=1), 1)) @ points).sqrt()
    used = np.flatnonzero(np.diff(points.indptr))
    sample = points[random.permutation(used)[:_CLUSTER_SAMPLE]]
    tries = [_centres(sample, n_clusters, random) for _ in range(_CLUSTER_STARTS)]
    best = max(tries, key=lambda centres: (sample @ centres).max(axis=1).sum())
    return (points @ best).argmax(axis=1)


def _centres(points: sparse.csr_array, n_clusters: int, random: np.random.Generator) -> np.ndarray:
    centres = points[random.integers(points.shape[0], size=n_clusters)].toarray().T
    for _ in range(_CLUSTER_STEPS):
        members = np.eye(n_clusters, dtype=np.float32)[(points @ centres).argmax(axis=1)]
        centres = centres + points.T @ members  # An empty cluster keeps its centre.
        centres /= np.sqrt((centres**2).sum(axis=0))
    return centres


@dataclass(eq=False, kw_only=True)
class PAM(Estimator):
    """Pachinko allocation. `n_topics` counts the sub-topics, which are distributions over words."""

    n_super_topics: int | None = None
    root_alpha: float = 0.1

    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        wanted = self.n_super_topics
        if wanted is None:
            wanted = max(2, round(len(settings.alpha) ** 0.5))
        n_supers = validation.whole_number("n_super_topics", wanted, 1, MAX_SUPER_TOPICS)
        root_prior = float(validation.prior("root_alpha", self.root_alpha)[0])
        return PAMChain(grid, settings, workers, n_supers, root_prior)

    def _collect(self, chain: PAMChain) -> None:
        self.super_alpha_ = chain.priors
        self.super_sub_ = normalised(chain.priors.copy())
        self.doc_super_ = normalised(chain.take_mean("doc_super"), chain.root_prior)

    def _impose(self, chain: PAMChain, *data: Any) -> None:
        chain.priors, chain.n_supers = self.super_alpha_, len(self.super_alpha_)
        fit = sparse.csr_array(chain.document_counts()) @ np.log(self.super_sub_.T)
        chain.supers = chain.grid.by_token(fit.argmax(axis=1).astype(np.uint16))
