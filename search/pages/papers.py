"""A paper's page."""

import numpy as np

from search.pages.page import Hit, Page, TopicGroup
from search.ranking.blend import Blend
from search.ranking.matching import Match
from search.ranking.recipe import Recipe
from search.ranking.scores import best
from search.state import SearchState, Tick
from search.systems.listing import hits_of, people_of
from search.systems.organising import keywords_of, salience
from search.systems.system import System

_SIMILAR = 6
_TOPICS = 3
_AUTHORS = 30


def paper_page(system: System, state: SearchState) -> Page | None:
    """Its first hit is the paper itself; the others are similar papers."""
    doc = system.index.find_id(state.item)
    if doc is None:
        return None
    paper = system.index.ids[doc]
    return Page(
        view="paper",
        state=state.but(item=paper),
        hits=(Hit(paper=paper), *_similar(system, paper)),
        groups=_topics(system, doc) if system.explores else (),
        people=people_of(system, system.index.authors.of_paper[doc][:_AUTHORS].tolist()),
        terms=Match(system.index, state).highlights,
    )


def _similar(system: System, paper: str) -> tuple[Hit, ...]:
    if not system.settings.similar_papers:
        return ()
    # A baseline must not profit from the topic model that it is compared with.
    model = system.model if system.settings.needs_model else None
    blend = Blend(Match(system.index, SearchState()), model, [Tick("paper", paper)], Recipe())
    return hits_of(system, blend.top(_SIMILAR))


def _topics(system: System, doc: int) -> tuple[TopicGroup, ...]:
    model = system.topic_model
    mixture = model.doc_topic[doc]
    topics = best(salience(system, mixture) * (mixture >= 0.05), _TOPICS)
    return tuple(
        TopicGroup(
            topic=topic,
            keywords=keywords_of(
                system, topic, model.keywords(topic, system.settings.keywords_per_topic)
            ),
            share=round(100 * float(mixture[topic])),
        )
        for topic in topics[np.argsort(-mixture[topics], kind="stable")].tolist()
    )
