"""What a stop list is chosen by: each word's count and number of papers (Figure 25)."""

from dataclasses import dataclass

import numpy as np

from search.index.reader import Index
from search.store import Array
from search.topic_models.corpus import Corpus, text_counts
from search.topic_models.settings import TrainingSettings


@dataclass(frozen=True)
class WordCount:
    word: str
    count: int
    papers: int
    kept: bool


@dataclass(frozen=True)
class WordCounts:
    """Arrays by term, over the titles and abstracts that a model would train on."""

    corpus: Corpus
    settings: TrainingSettings
    counts: Array
    paper_counts: Array
    kept: Array

    @classmethod
    def of(cls, index: Index, settings: TrainingSettings) -> "WordCounts":
        corpus = Corpus.select(index, settings)
        matrix = text_counts(index)[corpus.training]
        kept = np.zeros(len(index.vocabulary), bool)
        kept[corpus.terms] = True
        counts = np.asarray(matrix.sum(axis=0)).ravel()
        return cls(corpus, settings.for_size(len(index)), counts, matrix.getnnz(axis=0), kept)

    @property
    def n_words(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def n_kept(self) -> int:
        return len(self.corpus.terms)

    def commonest(self, n: int = 100) -> list[WordCount]:
        display = self.corpus.index.vocabulary.display
        terms = np.argsort(-self.paper_counts, kind="stable")[: min(n, self.n_words)]
        columns = (values[terms].tolist() for values in (self.counts, self.paper_counts, self.kept))
        return list(map(WordCount, map(display.__getitem__, terms), *columns))
