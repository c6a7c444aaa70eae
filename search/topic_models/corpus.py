"""What a model is trained on: an index's counts, without the tailored stop list."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lda.text.stop_words import filler_words, is_noise, tailored_stop_list
from search.index.reader import Index
from search.index.vocabulary import UNKNOWN, Vocabulary
from search.store import Array
from search.topic_models.held_out import held_out_papers
from search.topic_models.settings import TrainingSettings


@dataclass(frozen=True)
class Corpus:
    """Held-out papers have no say in a model, not even in its vocabulary."""

    index: Index
    training: Array
    held_out: Array
    terms: Array  # The index's term for each of the model's columns.

    @classmethod
    def select(cls, index: Index, settings: TrainingSettings) -> "Corpus":
        settings = settings.for_size(len(index))
        held_out = held_out_papers(index)
        training = np.delete(np.arange(len(index)), held_out)

        vocabulary = index.vocabulary
        paper_counts = text_counts(index)[training].getnnz(axis=0)
        wanted = ~tailored_stop_list(
            paper_counts,
            len(training),
            min_papers=settings.min_papers or 1,
            max_share=settings.max_share or 1,
        )
        display = vocabulary.display
        wanted[[term for term in np.flatnonzero(wanted) if is_noise(display[term])]] = False
        wanted[_terms_of(vocabulary, filler_words(vocabulary.language))] = False
        wanted[_terms_of(vocabulary, settings.keep_words)] = True
        # Last, or stopping a word of the default keep list would silently do nothing.
        wanted[_terms_of(vocabulary, settings.stop_words)] = False
        terms = np.flatnonzero(wanted & (paper_counts > 0)).astype(np.int32)
        return cls(index, training, held_out, terms)

    def counts(self, docs: Array) -> sparse.csr_matrix:
        return text_counts(self.index)[docs][:, self.terms]


def text_counts(index: Index) -> sparse.csr_matrix:
    """Papers by terms, over titles and abstracts. It shares the index's memory."""
    return sparse.csr_matrix(
        (index.vector_counts, index.vector_terms.values, index.vector_terms.offsets),
        (len(index), len(index.vocabulary)),
    )


def authorship(index: Index) -> sparse.csr_matrix:
    """Papers by authors."""
    bylines = index.authors.of_paper
    return sparse.csr_matrix(
        (np.ones(len(bylines.values), np.float32), bylines.values, bylines.offsets),
        (len(index), len(index.authors)),
        copy=True,
    )


def _terms_of(vocabulary: Vocabulary, words: Iterable[str]) -> list[int]:
    return [term for word in words for term in vocabulary.analyze(word) if term != UNKNOWN]
