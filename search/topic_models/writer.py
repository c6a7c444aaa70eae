"""Storing a fitted model, with everything that searching and browsing would otherwise compute."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from lda.evaluation import largest, top_words
from search.index.reader import Index
from search.store import Array, FolderWriter, writing
from search.topic_models.corpus import authorship
from search.topic_models.fitting import Fit
from search.topic_models.labels import label_topic
from search.topic_models.reader import RELEVANCE
from search.topic_models.settings import TrainingSettings

TOP_TERMS = 100
TOP_PAPERS = 1000
TOP_AUTHORS = 200

_PAPERS_AT_ONCE = 8192
# A year with less than this share of the fullest year's papers would plot as noise.
_THINNEST_YEAR = 0.01


def write_model(path: Path, fit: Fit, settings: TrainingSettings) -> None:
    with writing(path) as writer:
        relevant_terms = _write_words(writer, fit)
        top_papers = _write_papers(writer, fit)
        _write_authors(writer, fit)
        _write_hierarchy(writer, fit)
        writer.arrays(
            coherence=fit.coherence,
            trace=np.asarray(fit.estimator.log_likelihood_trace_),
            held_out=fit.corpus.held_out,
            held_out_mixtures=fit.held_out_mixtures,
        )
        writer.manifest.update(
            kind=settings.model,
            n_topics=settings.topics,
            settings=settings.model_dump(exclude={"threads"}),
            labels=[
                label_topic(fit.corpus.index, terms, docs)
                for terms, docs in zip(relevant_terms, top_papers, strict=True)
            ],
        )


def _write_words(writer: FolderWriter, fit: Fit) -> Array:
    terms, topic_word = fit.corpus.terms, fit.estimator.topic_word_
    rows = np.full(len(fit.corpus.index.vocabulary), -1, np.int32)
    rows[terms] = np.arange(len(terms))
    relevant = top_words(topic_word, TOP_TERMS, relevance=RELEVANCE, word_counts=fit.word_counts)
    writer.arrays(
        terms=terms,
        rows=rows,
        word_topic=topic_word.T,
        word_counts=fit.word_counts,
        top_terms=terms[top_words(topic_word, TOP_TERMS)],
        relevant_terms=terms[relevant],
    )
    return terms[relevant]


def _write_papers(writer: FolderWriter, fit: Fit) -> Array:
    doc_topic = fit.doc_topic
    top_papers = _top_rows(doc_topic, TOP_PAPERS)
    mean_root, co_occurrence = _root_moments(doc_topic)
    links = getattr(fit.estimator, "correlation_", co_occurrence)
    years, year_shares = _shares_by_year(fit.corpus.index, doc_topic)
    writer.arrays(
        doc_topic=doc_topic,
        shares=doc_topic.mean(axis=0, dtype=np.float64).astype(np.float32),
        mean_root=mean_root.astype(np.float32),
        top_papers=top_papers,
        links=links.astype(np.float32),
        years=years,
        year_shares=year_shares,
    )
    return top_papers


def _write_authors(writer: FolderWriter, fit: Fit) -> None:
    papers = authorship(fit.corpus.index)
    n_papers = fit.corpus.index.authors.papers.sizes().astype(np.float32)[:, None]
    author_topic = papers.T @ fit.doc_topic
    author_topic /= n_papers
    if hasattr(fit.estimator, "author_topic_"):
        # An author whose papers are all held out was never trained, and keeps their mean.
        trained = papers[fit.corpus.training].getnnz(axis=0) > 0
        np.copyto(author_topic, fit.estimator.author_topic_, where=trained[:, None])
    writer.arrays(author_topic=author_topic)

    author_topic *= n_papers
    writer.arrays(top_authors=_top_rows(author_topic, TOP_AUTHORS))


def _write_hierarchy(writer: FolderWriter, fit: Fit) -> None:
    if not hasattr(fit.estimator, "super_sub_"):
        return
    super_sub = fit.estimator.super_sub_.astype(np.float32)
    # A held-out paper's topics are shared among the super-topics by Bayes's rule.
    joint = super_sub * fit.estimator.doc_super_.mean(axis=0)[:, None]
    doc_super = (fit.doc_topic @ (joint / joint.sum(axis=0)).T).astype(np.float32)
    doc_super[fit.corpus.training] = fit.estimator.doc_super_
    writer.arrays(super_sub=super_sub, doc_super=doc_super)


def _top_rows(table: Array, n: int) -> Array:
    """For each column, the rows with its largest values."""
    if not len(table):
        return np.empty((table.shape[1], 0), np.int32)
    return np.array([largest(np.ascontiguousarray(column), n) for column in table.T], np.int32)


def _root_moments(doc_topic: Array) -> tuple[Array, Array]:
    """The mean and correlation of the shares' square roots, which steady their variance."""
    mean = sum(roots.sum(axis=0) for roots in _roots(doc_topic)) / np.float64(len(doc_topic))
    scatter = np.zeros((doc_topic.shape[1],) * 2)
    for roots in _roots(doc_topic):
        roots -= mean
        scatter += roots.T @ roots
    spread = np.sqrt(np.maximum(np.diag(scatter), 1e-12))
    correlation = scatter / np.outer(spread, spread)
    np.fill_diagonal(correlation, 1)
    return np.asarray(mean), correlation


def _roots(doc_topic: Array) -> Iterator[Array]:
    for start in range(0, len(doc_topic), _PAPERS_AT_ONCE):
        yield np.sqrt(doc_topic[start : start + _PAPERS_AT_ONCE], dtype=np.float64)


def _shares_by_year(index: Index, doc_topic: Array) -> tuple[Array, Array]:
    """The years that have enough papers, and each topic's mean share in each of them."""
    dated = np.flatnonzero(index.years)
    years, rows, sizes = np.unique(index.years[dated], return_inverse=True, return_counts=True)
    weights = (1 / sizes[rows]).astype(np.float32)
    means = sparse.csr_matrix((weights, (rows, dated)), (len(years), len(index)))
    telling = sizes >= _THINNEST_YEAR * sizes.max(initial=0)
    return years[telling], means[telling] @ doc_topic
