"""What the estimators share: scikit-learn's conventions, and running a chain to its end."""

import inspect
import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lda import validation
from lda.chain import Chain, Settings
from lda.checkpoint import Checkpoint, fingerprint
from lda.schedule import Grid, Workers

MAX_TOPICS = 2000
WARM_UP_SHARE = 0.5
AVERAGED_SHARE = 0.2  # The final samples are spread over this share of the sweeps.

Progress = Callable[[int, int], None]
Folder = str | os.PathLike[str]


@dataclass(eq=False)
class Estimator(ABC):
    """A topic model. The parameters are described in docs/reference/topic-models.md."""

    n_topics: int = 20
    _: KW_ONLY
    n_sweeps: int = 500
    alpha: ArrayLike = 0.1
    beta: float = 0.01
    optimize_priors: bool = True
    n_samples: int = 10
    n_threads: int | None = None
    random_state: int | None = 0

    _fold_in_samples: ClassVar[range] = range(21, 121)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        if unknown := sorted(params.keys() - known.keys()):
            raise ValueError(f"{unknown[0]!r} is not a parameter. Choose from {', '.join(known)}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so only then is it imported."""
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = InputTags(sparse=True, positive_only=True)
        return Tags(None, TargetTags(False), TransformerTags(["float32"]), input_tags=inputs)

    def fit(
        self,
        counts: Any,
        y: object = None,
        *,
        progress: Progress | None = None,
        checkpoint: Folder | None = None,
    ) -> Self:
        """Fit to a matrix of counts, documents by terms. `y` is ignored.

        `progress(done, total)` is called after each sweep, and may raise to stop. With a
        `checkpoint` folder, an interrupted fit resumes when it is called again.
        """
        return self._fit(validation.count_matrix(counts), progress, checkpoint)

    def fit_transform(self, counts: Any, *args: Any, **options: Any) -> np.ndarray:
        """Fit, and return `doc_topic_`."""
        return self.fit(counts, *args, **options).doc_topic_

    def transform(self, counts: Any) -> np.ndarray:
        """The mixtures of new documents. Each depends on that document and the model alone."""
        return self._transform(self._check_new(counts))

    @abstractmethod
    def _chain(self, grid: Grid, settings: Settings, workers: Workers, *data: Any) -> Chain:
        """A chain at its random start."""

    def _collect(self, chain: Any) -> None:  # noqa: B027
        """Keep what is particular to the model from a finished chain."""

    def _impose(self, chain: Any, *data: Any) -> None:  # noqa: B027
        """Give what `_collect` kept to a chain over new documents."""

    def _settings(self) -> Settings:
        n_topics = validation.whole_number("n_topics", self.n_topics, 2, MAX_TOPICS)
        n_sweeps = validation.whole_number("n_sweeps", self.n_sweeps, 1)
        n_samples = validation.whole_number("n_samples", self.n_samples, 1)
        window = max(1, int(n_sweeps * AVERAGED_SHARE))
        seed = secrets.randbits(32) if self.random_state is None else self.random_state
        return Settings(
            n_sweeps=n_sweeps,
            warm_up=int(n_sweeps * WARM_UP_SHARE),
            samples=range(n_sweeps, n_sweeps - window, -max(1, window // n_samples))[:n_samples],
            alpha=tuple(validation.prior("alpha", self.alpha, n_topics).tolist()),
            beta=float(validation.prior("beta", self.beta)[0]),
            optimize_priors=bool(self.optimize_priors),
            seed=validation.whole_number("random_state", seed, 0),
        )

    def _workers(self) -> Workers:
        if self.n_threads is None:
            return Workers(None)
        return Workers(validation.whole_number("n_threads", self.n_threads, 1))

    def _fit(
        self,
        counts: sparse.csr_array,
        progress: Progress | None,
        folder: Folder | None,
        *data: Any,
    ) -> Self:
        settings = self._settings()
        if counts.nnz == 0:
            raise ValueError("counts has no words in it, so there is nothing to learn from.")
        with self._workers() as workers:
            chain = self._chain(Grid.for_fitting(counts), settings, workers, *data)
            checkpoint = None if folder is None else self._checkpoint(folder, chain, *data)
            _run(chain, progress, checkpoint)

        self.topic_word_, self.doc_topic_ = chain.take_topic_word(), chain.take_doc_topic()
        self.alpha_, self.beta_ = chain.alpha, float(chain.beta[0])
        self.log_likelihood_trace_ = chain.trace
        self.n_features_in_, self.seed_ = counts.shape[1], settings.seed
        self._collect(chain)
        if checkpoint:
            checkpoint.discard()
        return self

    def _checkpoint(self, folder: Folder, chain: Chain, *data: Any) -> Checkpoint:
        grid, shared = chain.grid, inspect.signature(Estimator).parameters
        own = {name: value for name, value in self.get_params().items() if name not in shared}
        identity = type(self).__name__, chain.settings, own, [matrix.shape for matrix in data]
        arrays = [grid.words, grid.bounds, grid.word_rows]
        arrays += [part for matrix in data for part in (matrix.indices, matrix.indptr)]
        return Checkpoint(folder, fingerprint(identity, arrays))

    def _check_new(self, counts: Any) -> sparse.csr_array:
        if not hasattr(self, "topic_word_"):
            raise ValueError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        matrix = validation.count_matrix(counts)
        if matrix.shape[1] != self.n_features_in_:
            raise ValueError(
                f"counts has {matrix.shape[1]} terms, but the model was fitted to "
                f"{self.n_features_in_}. Use the same vocabulary."
            )
        return matrix

    def _transform(self, counts: sparse.csr_array, *data: Any) -> np.ndarray:
        """Run the model's own chain over new documents, with everything learned held fixed."""
        alpha, samples = tuple(self.alpha_.tolist()), self._fold_in_samples
        settings = Settings(samples[-1], 0, samples, alpha, self.beta_, False, self.seed_)
        used = np.unique(counts.indices)
        with self._workers() as workers:
            grid = Grid.for_folding_in(counts[:, used], workers.n_threads)
            chain = self._chain(grid, settings, workers, *data)
            chain.hold_topics(self.topic_word_[:, used])
            self._impose(chain, *data)
            _run(chain, None, None)
        return chain.take_doc_topic()


def _run(chain: Chain, progress: Progress | None, checkpoint: Checkpoint | None) -> None:
    if checkpoint and (state := checkpoint.load()):
        chain.restore(state)
    chain.recount()
    while chain.sweeps_done < chain.settings.n_sweeps:
        chain.advance()
        if checkpoint and checkpoint.is_due():
            checkpoint.save(chain.state())
        if progress:
            progress(chain.sweeps_done, chain.settings.n_sweeps)
