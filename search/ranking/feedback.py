"""What each kind of tick says about papers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from search.index.reader import Index
from search.ranking.recipe import Likeness
from search.ranking.scores import look_up, scaled, unit
from search.ranking.vectors import Centroid, Vectors
from search.state import Tick
from search.store import Array
from search.topic_models.reader import Model

_PAPERS_OF_AN_AUTHOR = 50


@dataclass(frozen=True)
class Part:
    """One term of the sum that is a paper's score. The docs are sorted."""

    kind: str
    docs: Array
    scores: Array
    value: str = ""

    def at(self, docs: Array) -> Array:
        return look_up(self.docs, self.scores, docs)


@dataclass(frozen=True)
class Example:
    """Something for results to resemble, in its words and, given a model, in its topics."""

    words: Centroid
    topics: Array | None

    @classmethod
    def of_papers(cls, index: Index, model: Model | None, docs: Array, weights: Array) -> Self:
        topics = unit(weights @ topic_directions(model, model.doc_topic[docs])) if model else None
        return cls(Vectors.of(index, docs).centroid(weights), topics)

    @classmethod
    def of_ticks(cls, index: Index, model: Model | None, ticks: Sequence[Tick]) -> dict[Tick, Self]:
        """An example for each ticked paper and author."""
        papers = [tick for tick in ticks if tick.kind == "paper"]
        examples = {t: cls._of_author(index, model, t) for t in ticks if t.kind == "author"}
        if papers:
            docs = np.array([subject_of(index, tick) for tick in papers])
            topics = topic_directions(model, model.doc_topic[docs]) if model else [None] * len(docs)
            examples |= zip(papers, map(cls, Vectors.of(index, docs).each(), topics), strict=True)
        return examples

    @classmethod
    def _of_author(cls, index: Index, model: Model | None, tick: Tick) -> Self:
        author = subject_of(index, tick)
        docs = index.authors.papers[author][-_PAPERS_OF_AN_AUTHOR:]
        topics = topic_directions(model, model.author_topic[author]) if model else None
        return cls(Vectors.of(index, docs).centroid(np.ones(len(docs))), topics)

    @classmethod
    def merged(cls, examples: list[Self]) -> Self:
        """Every example counts the same, however many words it has."""
        topics = [example.topics for example in examples if example.topics is not None]
        words = Centroid.merged([example.words for example in examples])
        return cls(words, unit(np.sum(topics, axis=0)) if topics else None)

    def likeness(
        self, model: Model | None, docs: Array, vectors: Vectors, weights: Likeness, twin: float
    ) -> tuple[Array, Array]:
        """The papers' weighted cosines with this example: in words, and in topics."""
        words = weights.words * np.minimum(vectors.similarity(self.words), twin)
        if model is None or self.topics is None:
            return words, np.zeros(len(docs))
        return words, weights.topics * (
            topic_directions(model, model.doc_topic[docs]) @ self.topics
        )


def topic_directions(model: Model, mixtures: Array) -> Array:
    """Square roots of topic shares, as in Hellinger's distance, less what all papers share."""
    return unit(np.sqrt(mixtures) - model.mean_root)


def subject_of(index: Index, tick: Tick) -> int:
    """The number of a ticked paper or author."""
    number = (index.find_id if tick.kind == "paper" else index.authors.by_key)(tick.value)
    assert number is not None, "ticks are checked against the index before ranking"
    return number


def direct_evidence(index: Index, model: Model | None, tick: Tick, weight: float) -> Part:
    """The papers that hold a ticked keyword, are about a ticked topic or by a ticked author."""
    if tick.kind == "author":
        docs = index.authors.papers[subject_of(index, tick)]
        strengths = np.full(len(docs), 0.5)
    elif tick.kind == "keyword":
        docs, strengths = _keyword_strengths(index, tick.value)
    else:
        assert model is not None
        topic = int(tick.value)
        shares = np.ascontiguousarray(model.doc_topic[:, topic])
        docs = np.flatnonzero(shares > model.shares[topic])
        strengths = scaled(np.sqrt(shares[docs]) - np.sqrt(model.shares[topic]))

    signed = weight if tick.more else -weight
    return Part(tick.kind, docs, (signed * strengths).astype(np.float32), tick.value)


def _keyword_strengths(index: Index, keyword: str) -> tuple[Array, Array]:
    terms = index.vocabulary.analyze(keyword)
    if len(terms) == 1:
        docs, impacts = index.postings(terms[0])
        return docs, scaled(impacts)
    docs, counts = index.phrase(terms)
    return docs, scaled(counts / (counts + 1))
