"""An author's page: their papers and, with topics, their interests and similar authors."""

from collections import Counter

import numpy as np

from lda.evaluation import symmetric_kl
from search.pages.page import Page, Person, TopicGroup
from search.ranking.scores import best, gather
from search.state import SearchState
from search.store import Array
from search.systems import classic
from search.systems.listing import hits_of, page_span, people_of
from search.systems.organising import profiles, salience
from search.systems.system import System

_NAMESAKES = 12
_SIMILAR = 6
_INTERESTS = 6
_PAPERS_OF_AN_INTEREST = 4
_COMPARED_IN_FULL = 3000


def author_page(system: System, state: SearchState) -> Page | None:
    index = system.index
    author = index.authors.by_key(state.item)
    if author is None:
        return None

    docs = index.authors.papers[author]
    docs = docs[np.argsort(-index.dates[docs], kind="stable")]
    if system.settings.kind == "topics-classic":
        hits, groups = classic.author_papers(system, state, docs)
    elif system.explores:
        hits, groups = (), _by_interest(system, state, author, docs)
    else:
        hits, groups = hits_of(system, docs[page_span(state, system.settings.page_size)]), ()

    return Page(
        view="author",
        state=state,
        hits=hits,
        groups=groups,
        total=len(docs),
        people=similar_authors(system, author) if system.browses else (),
        namesakes=people_of(system, index.authors.namesakes(author)[:_NAMESAKES]),
    )


def similar_authors(system: System, author: int) -> tuple[Person, ...]:
    """The authors whose interests diverge least from this one's."""
    interests = system.topic_model.author_topic
    candidates = _candidates(system, author)
    candidates = candidates[candidates != author]
    divergences = symmetric_kl(interests[author], interests[candidates])
    return profiles(system, candidates[np.argsort(divergences, kind="stable")[:_SIMILAR]])


def _candidates(system: System, author: int) -> Array:
    """Everyone or, in a large collection, co-authors and those who write on the same topics."""
    model, authors = system.topic_model, system.index.authors
    if len(authors) <= _COMPARED_IN_FULL:
        return np.arange(len(authors))
    topics = best(model.author_topic[author], 4)
    docs = np.append(model.top_papers[topics, :100], authors.papers[author])
    places, _ = gather(authors.of_paper, docs)
    return np.union1d(authors.of_paper.values[places], model.top_authors[topics])


def _by_interest(
    system: System, state: SearchState, author: int, docs: Array
) -> tuple[TopicGroup, ...]:
    """Every paper once, under whichever of the author's main topics it has most of."""
    model = system.topic_model
    strengths = salience(system, model.doc_topic[docs]) + 1e-20 * system.visible
    usual = Counter(strengths.argmax(axis=1).tolist())
    main = np.array([topic for topic, _ in usual.most_common(_INTERESTS)])
    assigned = main[strengths[:, main].argmax(axis=1)]

    groups = []
    for topic, size in Counter(assigned.tolist()).most_common():
        limit = size if f"p{topic}" in state.expanded else _PAPERS_OF_AN_INTEREST
        groups.append(
            TopicGroup(
                topic=topic,
                hits=hits_of(system, docs[assigned == topic][:limit]),
                share=round(100 * float(model.author_topic[author, topic])),
                has_more=size > limit,
            )
        )
    return tuple(groups)
