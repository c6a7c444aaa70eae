"""Fitting any kind of model to a corpus, with a mixture for every paper, held out or not."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import lda
from jobs.errors import UserError
from jobs.progress import Progress
from lda.evaluation import npmi, perplexity
from search.store import Array
from search.topic_models.corpus import Corpus, authorship
from search.topic_models.held_out import halves
from search.topic_models.settings import TrainingSettings

_ESTIMATORS = {"lda": "LDA", "ctm": "CTM", "pam": "PAM", "author-topic": "AuthorTopic"}


@dataclass(frozen=True)
class Fit:
    corpus: Corpus
    estimator: Any
    word_counts: Array
    coherence: Array
    doc_topic: Array
    held_out_mixtures: Array  # Inferred from the seen half of each held-out paper.
    perplexity: float | None


def fit(
    corpus: Corpus, settings: TrainingSettings, progress: Progress, checkpoint: Path | None
) -> Fit:
    counts = corpus.counts(corpus.training)
    _check_trainable(corpus, settings)
    estimator = _estimator(settings)
    given = _given_with_papers(corpus, settings)
    try:
        estimator.fit(
            counts,
            progress=lambda done, total: progress("Training", done, total),
            checkpoint=checkpoint,
            **given(corpus.training),
        )
    except ValueError as error:
        raise UserError(f"Training failed: {error}") from error

    progress("Judging the model", 0, 0)
    doc_topic = np.empty((len(corpus.index), settings.topics or 0), np.float32)
    doc_topic[corpus.training] = vars(estimator).pop("doc_topic_")
    held_out, mixtures, score = corpus.held_out, doc_topic[:0], None
    if len(held_out):
        doc_topic[held_out] = estimator.transform(corpus.counts(held_out), **given(held_out))
        seen, scored = halves(corpus.index, held_out, corpus.terms)
        mixtures = estimator.transform(seen, **given(held_out))
        score = perplexity(mixtures, estimator.topic_word_, scored) if scored.nnz else None

    word_counts = np.asarray(counts.sum(axis=0)).ravel()
    coherence = npmi(estimator.topic_word_, counts)
    return Fit(corpus, estimator, word_counts, coherence, doc_topic, mixtures, score)


def _check_trainable(corpus: Corpus, settings: TrainingSettings) -> None:
    if not len(corpus.terms):
        raise UserError(
            "No word is left to train on. Shorten the stop list, or widen the limits "
            f"(min-papers is {settings.min_papers}, max-share is {settings.max_share})."
        )
    if settings.model == "author-topic" and not len(corpus.index.authors):
        raise UserError("No paper here names an author, so choose a model other than author-topic.")


def _estimator(settings: TrainingSettings) -> Any:
    optional = {
        "alpha": settings.alpha,
        "beta": settings.beta,
        "n_super_topics": settings.super_topics,
    }
    return getattr(lda, _ESTIMATORS[settings.model])(
        n_topics=settings.topics,
        n_sweeps=settings.sweeps,
        optimize_priors=settings.alpha is None and settings.beta is None,
        n_threads=settings.threads,
        random_state=settings.seed,
        **{name: value for name, value in optional.items() if value is not None},
    )


def _given_with_papers(
    corpus: Corpus, settings: TrainingSettings
) -> Callable[[Array], dict[str, Any]]:
    """What the estimator takes about some papers, besides their words."""
    if settings.model != "author-topic":
        return lambda docs: {}
    authors = authorship(corpus.index)
    return lambda docs: {"authors": authors[docs]}
