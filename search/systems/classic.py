"""`topics-classic`: the engine of the thesis's section 5.3.2, kept as it was for replication."""

import numpy as np

from lda.text.tokens import split_words
from search.pages.page import Hit, Notice, Page, TopicGroup
from search.ranking.scores import best
from search.state import SearchState
from search.store import Array
from search.systems.listing import hits_of, unknown_words
from search.systems.organising import keywords_of
from search.systems.system import System

MORE_KEYWORDS, MORE_PAPERS = 10, 5
FEW_PAPERS = 6
MAIN_TOPICS, PAPERS_PER_MAIN_TOPIC = 3, 2


def results(system: System, state: SearchState) -> Page:
    likelihoods = log_likelihoods(system, state)
    groups: list[TopicGroup] = []
    if likelihoods is not None:
        order = np.argsort(-likelihoods, kind="stable")
        count = state.topic_count or system.settings.topics_shown
        first_rank = 1
        for topic in order[system.visible[order]][:count].tolist():
            groups.append(_group(system, state, topic, first_rank))
            first_rank += len(groups[-1].hits)

    return Page(
        view="results",
        state=state,
        feedback=state.applied,
        groups=tuple(groups),
        total=sum(len(group.hits) for group in groups),
        notices=() if state.applied else _notices(system, state.query),
    )


def log_likelihoods(system: System, state: SearchState) -> Array | None:
    """log L(t | Q') = Σ log P(q | t), or None if the model knows no word of Q'.

    Q' is the typed query in the first round. Later it is the ticked keywords and every word of the
    ticked papers, and the query plays no part.
    """
    index, model = system.index, system.topic_model
    keywords = [tick.value for tick in state.applied if tick.kind == "keyword"]
    typed = index.vocabulary.analyze(" ".join(keywords) if state.applied else state.query)
    words = [np.array([term for term in typed if term >= 0], np.int32)]
    for tick in state.applied:
        if tick.kind == "paper" and (doc := index.find_id(tick.value)) is not None:
            terms, counts, _ = index.vector(doc)
            words.append(np.repeat(terms, counts))

    rows = model.rows[np.concatenate(words)]
    rows, counts = np.unique(rows[rows >= 0], return_counts=True)
    return counts @ np.log(model.word_topic[rows], dtype=float) if len(rows) else None


def author_papers(
    system: System, state: SearchState, docs: Array
) -> tuple[tuple[Hit, ...], tuple[TopicGroup, ...]]:
    """All of a few papers; of more, two from each main topic, and the rest on request."""
    if len(docs) <= FEW_PAPERS:
        return hits_of(system, docs), ()

    mixtures = system.topic_model.doc_topic[docs]
    left = np.ones(len(docs), bool)
    groups = []
    topics = best(mixtures.sum(axis=0) * system.visible, MAIN_TOPICS)
    for topic in topics.tolist():
        chosen = best(left * (mixtures[:, topic] + 1e-12), PAPERS_PER_MAIN_TOPIC)
        left[chosen] = False
        groups.append(TopicGroup(topic=topic, hits=hits_of(system, docs[chosen])))
    return hits_of(system, docs[left]) if "all" in state.expanded else (), tuple(groups)


def _group(system: System, state: SearchState, topic: int, first_rank: int) -> TopicGroup:
    model, settings = system.topic_model, system.settings
    n_keywords = state.keyword_count or settings.keywords_per_topic
    n_keywords += MORE_KEYWORDS * state.expanded.count(f"w{topic}")
    n_papers = settings.papers_per_topic + MORE_PAPERS * state.expanded.count(f"p{topic}")
    return TopicGroup(
        topic=topic,
        keywords=keywords_of(system, topic, model.keywords(topic, n_keywords, relevance=1.0)),
        hits=hits_of(system, model.top_papers[topic, :n_papers], first_rank),
        has_more=n_papers < model.top_papers.shape[1],
    )


def _notices(system: System, query: str) -> tuple[Notice, ...]:
    vocabulary, rows = system.index.vocabulary, system.topic_model.rows
    unused = [
        word
        for word in dict.fromkeys(split_words(query))
        if (term := vocabulary.term(word)) >= 0 and rows[term] < 0 and not vocabulary.is_stop[term]
    ]
    notices = unknown_words(system, query)
    if unused:
        notices.append(Notice(kind="unused-word", text=", ".join(unused[:10])))
    return tuple(notices)
