"""A model as a researcher reads it, in pages and on the command line. Topics count from 1 here."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from jobs.errors import UserError
from search.models import TopicModel
from search.pages.typesetting import typeset
from search.papers import Paper
from search.store import Array
from search.topic_models.reader import RELEVANCE
from search.topic_models.records import check_topic

_SMALLEST_SHARE = 0.01


@dataclass(frozen=True)
class Entry:
    """A word, paper, author, year or topic, with its weight and, if it has one, its key."""

    name: str
    weight: float
    key: str | int = ""


@dataclass(frozen=True)
class TopicSummary:
    number: int
    label: str
    share: float
    coherence: float
    hidden: bool
    words: list[str]


@dataclass(frozen=True)
class TopicDetail:
    summary: TopicSummary
    words: list[Entry]  # Weighted by probability in the topic.
    papers: list[Entry]  # By the topic's share of the paper.
    authors: list[Entry]  # By how many papers' worth of the topic they wrote.
    years: list[Entry]  # By the topic's mean share of that year's papers.
    related: list[Entry]  # By correlation.


def summarise_topics(
    record: TopicModel,
    n_words: int = 10,
    relevance: float = RELEVANCE,
    topics: Iterable[int] | None = None,
) -> list[TopicSummary]:
    model, vocabulary = record.open(), record.index.open().vocabulary
    topics = list(range(model.n_topics) if topics is None else topics)
    if not topics:
        return []
    labels, coherence = record.labels(), model.diagnostic("coherence")
    keywords = model.keyword_table(topics, n_words, relevance)
    return [
        TopicSummary(
            number=topic + 1,
            label=labels[topic],
            share=float(model.shares[topic]),
            coherence=float(coherence[topic]),
            hidden=topic in record.hidden,
            words=model.spell(vocabulary, topic, terms),
        )
        for topic, terms in zip(topics, keywords, strict=True)
    ]


def order_topics(record: TopicModel, words: str, order: str) -> list[int]:
    """The topics that have the words, if any are given, in one of the browser's orders."""
    model = record.open()
    topics = _topics_with_words(record, words) if words else list(range(model.n_topics))
    coherence = model.diagnostic("coherence")
    keys = {"coherent": -coherence, "incoherent": coherence, "number": np.arange(model.n_topics)}
    if order in keys or not words:
        topics.sort(key=keys.get(order, -model.shares).__getitem__)
    return topics


def _topics_with_words(record: TopicModel, text: str) -> list[int]:
    """The topics that have any of these words in their label or among their top words."""
    model, terms = record.open(), record.index.open().vocabulary.analyze(text)
    ranks = np.arange(1, model.top_terms.shape[1] + 1)
    scores = np.isin(model.top_terms, terms) @ (1 / ranks)
    scores += [text.casefold() in label.casefold() for label in record.labels()]
    return [topic for topic in np.argsort(-scores, kind="stable").tolist() if scores[topic] > 0]


def describe_topic(
    record: TopicModel, topic: int, n_words: int = 20, relevance: float = RELEVANCE, n: int = 10
) -> TopicDetail:
    check_topic(record, topic)
    model, index, labels = record.open(), record.index.open(), record.labels()
    authors, years = index.authors, model.diagnostic("years").tolist()
    year_shares = model.diagnostic("year_shares")[:, topic].tolist()
    [summary] = summarise_topics(record, n_words, relevance, [topic])
    rows = model.rows[model.keywords(topic, n_words, relevance)]
    return TopicDetail(
        summary=summary,
        words=list(map(Entry, summary.words, model.word_topic[rows, topic].tolist())),
        papers=[
            Entry(plain_title(index.paper(doc)), float(model.doc_topic[doc, topic]), index.ids[doc])
            for doc in model.top_papers[topic, :n]
        ],
        authors=[
            Entry(authors.names[a], float(model.author_topic[a, topic]) * len(authors.papers[a]))
            for a in model.top_authors[topic, :n]
        ],
        years=[Entry(str(year), share) for year, share in zip(years, year_shares, strict=True)],
        related=[
            Entry(labels[other], float(model.links[topic, other]), other + 1)
            for other in model.related(topic).tolist()
        ],
    )


def describe_areas(record: TopicModel, n: int = 6) -> list[list[Entry]]:
    """For each super-topic of pachinko allocation, its main topics. Other models have none."""
    super_sub, labels = record.open().super_sub, record.labels()
    areas = () if super_sub is None else super_sub
    return [_largest_shares(shares, labels)[:n] for shares in areas]


def emptiness_warning(record: TopicModel) -> str:
    if empty := record.open().n_empty_topics:
        return (
            f"These papers have too little text for {record.n_topics:,} topics: {empty:,} stayed "
            "empty, and their words mean nothing. Train with fewer topics, or add papers."
        )
    return ""


def plain_title(paper: Paper) -> str:
    return typeset(paper.title).plain or paper.id


def find_paper(record: TopicModel, id_or_title: str) -> int:
    index = record.index.open()
    doc = index.find_id(id_or_title.strip())
    if doc is None:
        doc = next(iter(index.find_title(id_or_title).tolist()), None)
    if doc is None:
        raise UserError(f"No paper of this model has the id or title “{id_or_title[:200]}”.")
    return doc


def paper_mixture(record: TopicModel, doc: int) -> list[Entry]:
    """The topics that make up a paper (Figure 30), largest first, down to one percent.

    A paper with none of the model's words has none: its row of the model is only the prior.
    """
    model, (terms, _, _) = record.open(), record.index.open().vector(doc)
    if (model.rows[terms] < 0).all():
        return []
    return _largest_shares(model.doc_topic[doc], record.labels())


def _largest_shares(shares: Array, labels: list[str]) -> list[Entry]:
    order = np.argsort(-shares, kind="stable").tolist()
    return [
        Entry(labels[topic], float(shares[topic]), topic + 1)
        for topic in order
        if shares[topic] >= _SMALLEST_SHARE or topic == order[0]
    ]
