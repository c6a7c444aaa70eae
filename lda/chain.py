"""The part of a Markov chain that all the models share: words, topics, sweeps and samples."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial

import numpy as np

from lda.checkpoint import State
from lda.kernels.cell import Cell
from lda.kernels.counting import count_by_document, count_pairs
from lda.kernels.vectors import padded_rows
from lda.priors import Evidence, Tally
from lda.schedule import Grid, Workers

REVIEW_EVERY = 10  # Sweeps between points of the trace, and between updates of the priors.
AVERAGED_SHARE = 0.2  # The final samples are spread over this share of the sweeps.


@dataclass(frozen=True)
class Settings:
    """An estimator's checked parameters. Together with the data they determine the result."""

    n_topics: int
    n_sweeps: int
    n_samples: int
    alpha: tuple[float, ...]
    beta: float
    optimize_priors: bool
    seed: int

    def sample_sweeps(self) -> range:
        window = max(1, int(self.n_sweeps * AVERAGED_SHARE))
        lag = max(1, window // self.n_samples)
        return range(self.n_sweeps, self.n_sweeps - window, -lag)[: self.n_samples]


class Chain(ABC):
    """A chain's state. Its random numbers depend on the seed and the sweep, and on nothing else."""

    # The arrays from which `recount` rebuilds the rest.
    saved: tuple[str, ...] = ("topics", "alpha", "beta", "trace")

    def __init__(self, grid: Grid, settings: Settings, workers: Workers) -> None:
        self.grid, self.settings, self.workers = grid, settings, workers
        self.n_topics = settings.n_topics
        self.sweeps_done = 0
        self.topics = self.random().integers(self.n_topics, size=len(grid.words), dtype=np.uint16)
        self.alpha, self.beta = np.array(settings.alpha), np.array([settings.beta])
        self.trace = np.empty((0, 2))
        self.sums: State = {}
        self.word_topic = padded_rows(grid.n_rows, self.n_topics, np.int32)
        self.totals = np.zeros(self.word_topic.shape[1], np.int32)

    @abstractmethod
    def sweep_cell(self, cell: Cell) -> None:
        """Redraw the tokens of one cell."""

    @abstractmethod
    def review_mixtures(self, learn: bool) -> float:
        """Update the prior on mixtures if `learn`. Return the log probability of the topics."""

    def random(self, *purpose: int) -> np.random.Generator:
        key = (self.sweeps_done, *purpose)
        return np.random.default_rng(np.random.SeedSequence(self.settings.seed, spawn_key=key))

    def recount(self) -> None:
        self.word_topic[:] = 0
        count_pairs(self.grid.words, self.topics, self.word_topic)
        self.totals[:] = self.word_topic.sum(axis=0)

    def advance(self) -> None:
        self.sweeps_done += 1
        self.sweep()
        if self.sweeps_done % REVIEW_EVERY == 0 or self.sweeps_done in (1, self.settings.n_sweeps):
            self.review()
        if self.sweeps_done in self.settings.sample_sweeps():
            self.add_sample()

    def sweep(self) -> None:
        seed = self.random().integers(2**64, dtype=np.uint64)
        for diagonal in range(self.grid.n_blocks):
            cells = [self._cell(block, diagonal, seed) for block in range(self.grid.n_blocks)]
            self.sweep_diagonal(cells)
            self.totals += sum(cell.totals - self.totals for cell in cells)

    def sweep_diagonal(self, cells: list[Cell]) -> None:
        self.workers.map(self.sweep_cell, cells)

    def _cell(self, block: int, diagonal: int, seed: np.uint64) -> Cell:
        grid, beta = self.grid, self.beta[0]
        totals = padded_rows(1, self.n_topics, np.int32)[0]  # On cache lines of its own.
        totals[:] = self.totals
        return Cell(
            words=grid.words,
            topics=self.topics,
            bounds=grid.bounds[grid.spans[block]],
            first_document=grid.spans[block].start,
            word_block=(block + diagonal) % grid.n_blocks,
            word_topic=self.word_topic,
            totals=totals,
            n_topics=self.n_topics,
            beta=np.float32(beta),
            beta_sum=np.float32(beta * grid.n_words),
            seed=seed,
        )

    def review(self) -> None:
        """Update the priors once topics have begun to form, and extend the trace."""
        burn_in = min(50, max(REVIEW_EVERY, self.settings.n_sweeps // 5))
        learn = self.settings.optimize_priors and self.sweeps_done >= burn_in
        parts = self.workers.map(
            lambda part: part(learn), [self.review_words, self.review_mixtures]
        )
        self.trace = np.vstack([self.trace, [self.sweeps_done, sum(parts) / len(self.topics)]])

    def review_words(self, learn: bool) -> float:
        cells, sizes = Tally.of_values(self.word_topic), Tally.of_values(self.totals)
        evidence = Evidence(cells, sizes, repeats=self.grid.n_words)
        if learn:
            self.beta = evidence.improve(self.beta)
        return evidence.log_likelihood(self.beta)

    def add_sample(self) -> None:
        self.sum_of("word_topic", self.word_topic.shape)[:] += self.word_topic
        self.add_by_document("doc_topic", self.topics, self.n_topics)

    def sum_of(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        if name not in self.sums:
            self.sums[name] = np.zeros(shape, np.float32)
        return self.sums[name]

    def add_by_document(self, name: str, labels: np.ndarray, n_labels: int) -> None:
        table = self.sum_of(name, (self.grid.n_documents, n_labels))
        self.workers.map(partial(self._count_span, labels, table), self.grid.spans)

    def _count_span(self, labels: np.ndarray, table: np.ndarray, span: slice) -> None:
        count_by_document(self.grid.starts_of(span), labels, table[span])

    def take_mean(self, name: str) -> np.ndarray:
        """The mean of the samples. It takes over the memory of their sum."""
        total = self.sums.pop(name)
        total /= len(self.settings.sample_sweeps())
        return total

    def state(self) -> State:
        arrays = {name: getattr(self, name) for name in self.saved}
        sums = {f"sum_{name}": total for name, total in self.sums.items()}
        return {"sweeps_done": np.array(self.sweeps_done), **arrays, **sums}

    def restore(self, state: State) -> None:
        self.sweeps_done = int(state["sweeps_done"])
        for name in self.saved:
            setattr(self, name, state[name])
        self.sums = {name[4:]: state[name] for name in state if name.startswith("sum_")}


def normalised(table: np.ndarray, prior: np.ndarray | float = 0.0) -> np.ndarray:
    """Turn rows of counts into posterior mean probabilities, in place."""
    table += np.asarray(prior, table.dtype)
    table /= table.sum(axis=1, keepdims=True)
    return table
