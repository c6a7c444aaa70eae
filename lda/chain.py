"""The part of a Markov chain that all the models share: words, topics, sweeps and samples."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from lda import warm_up
from lda.checkpoint import State
from lda.kernels.counting import count_by_document, count_pairs
from lda.kernels.draw import Slots, empty_slots
from lda.kernels.sweep import Cell
from lda.kernels.vectors import padded, padded_rows
from lda.priors import Evidence, Tally
from lda.schedule import Grid, Workers

REVIEW_EVERY = 10  # Sweeps between points of the trace, and between updates of the priors.


@dataclass(frozen=True)
class Settings:
    """An estimator's checked parameters. Together with the data they determine the result."""

    n_sweeps: int
    warm_up: int
    samples: range  # The sweeps whose states are averaged.
    alpha: tuple[float, ...]
    beta: float
    optimize_priors: bool
    seed: int


class Chain(ABC):
    """A chain's state. Its random numbers depend on the seed and the sweep, and on nothing else."""

    # The arrays from which `recount` rebuilds the rest.
    saved: tuple[str, ...] = ("topics", "alpha", "beta", "trace")

    def __init__(self, grid: Grid, settings: Settings, workers: Workers) -> None:
        self.grid, self.settings, self.workers = grid, settings, workers
        spares = settings.alpha[:1] * warm_up.spare_topics(settings.alpha, settings.warm_up)
        self.alpha, self.beta = np.array(settings.alpha + spares), np.array([settings.beta])
        self.sweeps_done = 0
        self.learning = True
        self.topics = self.random().integers(self.n_topics, size=len(grid.words), dtype=np.uint16)
        self.trace = np.empty((0, 2))
        self.sums: State = {}

    @abstractmethod
    def sweep_cell(self, cell: Cell, slots: Slots) -> None:
        """Redraw the tokens of one cell."""

    @abstractmethod
    def review_mixtures(self, learn: bool) -> float:
        """Update the prior on mixtures if `learn`. Return the log probability of the topics."""

    @property
    def n_topics(self) -> int:
        return len(self.alpha)

    @property
    def is_warming_up(self) -> bool:
        return self.sweeps_done <= self.settings.warm_up

    def random(self, *purpose: int) -> np.random.Generator:
        key = (self.sweeps_done, *purpose)
        return np.random.default_rng(np.random.SeedSequence(self.settings.seed, spawn_key=key))

    def hold_topics(self, topic_word: np.ndarray) -> None:
        """Fix the topics, to fold in new documents.

        A draw depends only on the ratios within a word's row, so the probabilities can be
        scaled to whole numbers and take the place of counts.
        """
        self.learning = False
        self.word_topic = padded((topic_word / topic_word.max(axis=0) * 2**30).T, np.int32)
        self.beta[0], self.totals = 0, np.ones(self.word_topic.shape[1], np.int32)
        self.topics = topic_word.argmax(axis=0).astype(np.uint16)[self.grid.words]

    def recount(self) -> None:
        """Rebuild everything that is not saved."""
        self.slots = [empty_slots(self.n_topics) for _ in self.grid.spans]
        self._own_totals = [padded_rows(1, self.n_topics, np.int32)[0] for _ in self.grid.spans]
        if self.learning:
            self.word_topic = padded_rows(self.grid.n_words, self.n_topics, np.int32)
            count_pairs(self.grid.words, self.topics, self.word_topic)
            self.totals = self.word_topic.sum(axis=0, dtype=np.int32)

    def advance(self) -> None:
        if self.sweeps_done == warm_up.merging_sweep(self.settings.warm_up):
            self._merge_spare_topics()
        self.sweeps_done += 1
        self.sweep()
        at_either_end = self.sweeps_done in (1, self.settings.n_sweeps)
        if self.learning and (at_either_end or self.sweeps_done % REVIEW_EVERY == 0):
            self.review()
        if self.sweeps_done in self.settings.samples:
            if self.learning:
                self.add_to_sum("word_topic", self.word_topic)
            self.add_sample()

    def _merge_spare_topics(self) -> None:
        if self.n_topics > (wanted := len(self.settings.alpha)):
            counts = self.word_topic[:, : self.n_topics], self.document_counts()
            self.topics = warm_up.merge_topics(*counts, wanted)[self.topics]
            self.alpha = self.alpha[:wanted]
            self.recount()

    def sweep(self) -> None:
        grid, seed = self.grid, self.random().integers(2**64, dtype=np.uint64)
        for diagonal in range(grid.n_blocks):
            cells = [self._cell(block, diagonal, seed) for block in range(len(grid.spans))]
            self.sweep_diagonal(cells)
            self.totals += sum(cell.totals - self.totals for cell in cells)

    def sweep_diagonal(self, cells: list[Cell]) -> None:
        self.workers.map(lambda i: self.sweep_cell(cells[i], self.slots[i]), range(len(cells)))

    def _cell(self, block: int, diagonal: int, seed: np.uint64) -> Cell:
        span, totals = self.grid.spans[block], self._own_totals[block]
        totals[:] = self.totals
        beta = warm_up.cooling_beta(self.beta[0], self.sweeps_done, self.settings.warm_up)
        return Cell(
            words=self.grid.words,
            topics=self.topics,
            bounds=self.grid.bounds,
            first=span.start,
            stop=span.stop,
            word_block=(block + diagonal) % self.grid.n_blocks,
            in_flight=self.grid.in_flight,
            word_topic=self.word_topic,
            totals=totals,
            n_topics=self.n_topics,
            beta=np.float32(beta),
            beta_sum=np.float32(beta * self.grid.n_words),
            seed=seed,
            learning=self.learning,
        )

    def review(self) -> None:
        """Extend the trace, and update the priors. Learned early, they starve small topics."""
        learn = self.settings.optimize_priors and not self.is_warming_up
        parts = [self.review_words, self.review_mixtures]
        total = sum(self.workers.map(lambda part: part(learn), parts))
        self.trace = np.vstack([self.trace, [self.sweeps_done, total / len(self.topics)]])

    def review_words(self, learn: bool) -> float:
        cells, sizes = Tally.of_values(self.word_topic), Tally.of_values(self.totals)
        evidence = Evidence(cells, sizes, repeats=self.grid.n_words)
        if learn:
            self.beta = evidence.improve(self.beta)
        return evidence.log_likelihood(self.beta)

    def add_sample(self) -> None:
        """Add the present state to the sums from which the mixtures are estimated."""
        self.add_by_document("doc_topic", self.topics, self.n_topics)

    def add_to_sum(self, name: str, table: np.ndarray) -> None:
        total = self.sum_of(name, table.shape)
        np.add(total, table, out=total, dtype=np.float32)

    def add_by_document(self, name: str, labels: np.ndarray, n_labels: int) -> None:
        self.count_by_document(labels, self.sum_of(name, (self.grid.n_documents, n_labels)))

    def count_by_document(self, labels: np.ndarray, table: np.ndarray) -> None:
        def count(span: slice) -> None:
            scratch = np.zeros(table.shape[1], np.int32)
            count_by_document(self.grid.starts_of(span), labels, scratch, table[span])

        self.workers.map(count, self.grid.spans)

    def document_counts(self) -> np.ndarray:
        counts = np.zeros((self.grid.n_documents, self.n_topics), np.float32)
        self.count_by_document(self.topics, counts)
        return counts

    def sum_of(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        if name not in self.sums:
            self.sums[name] = np.zeros(shape, np.float32)
        return self.sums[name]

    def take_mean(self, name: str) -> np.ndarray:
        """The mean of the samples. It takes over the memory of their sum."""
        total = self.sums.pop(name)
        total /= len(self.settings.samples)
        return total

    def take_topic_word(self) -> np.ndarray:
        word_topic = self.take_mean("word_topic")[self.grid.word_rows, : self.n_topics]
        return normalised(np.ascontiguousarray(word_topic.T), self.beta)

    def take_doc_topic(self) -> np.ndarray:
        return normalised(self.take_mean("doc_topic"), self.alpha)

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
