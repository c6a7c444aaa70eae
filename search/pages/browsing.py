"""Ways in without a query: the overview of topics, one topic, the map and the areas."""

import numpy as np

from search.pages.page import Area, Page, TopicGroup
from search.ranking.scores import best
from search.state import SearchState
from search.systems.listing import hits_of, page_span
from search.systems.organising import keywords_of, profiles, related_topics
from search.systems.system import System

TOPICS_IN_OVERVIEW = 24
_RELATED = 6
_PEOPLE = 6
_PEOPLE_OF_COLLECTION = 20
_PAPERS_ON_MAP = 3


def overview(system: System, state: SearchState) -> Page:
    """The topics, those that are the main subject of most papers first."""
    model = system.topic_model
    prominence = (model.shares * system.focus**8 + 1e-20) * system.visible
    topics = best(prominence, model.n_topics)
    shown = topics[page_span(state, TOPICS_IN_OVERVIEW)].tolist()
    return Page(
        view="start" if state.view == "results" else "overview",
        state=state,
        groups=tuple(_group(system, topic) for topic in shown),
        total=len(topics),
    )


def topic_page(system: System, state: SearchState) -> Page | None:
    topic = system.find_topic(state.item)
    if topic is None:
        return None

    model = system.topic_model
    docs = model.top_papers[topic]
    docs = docs[model.doc_topic[docs, topic] > min(0.1, 2 * model.shares[topic])]
    span = page_span(state, system.settings.page_size)
    return Page(
        view="topic",
        state=state,
        hits=hits_of(system, docs[span], span.start + 1),
        groups=(_group(system, topic, keywords=3, related=_RELATED * system.browses),),
        people=profiles(system, model.top_authors[topic, : _PEOPLE * system.browses]),
        total=len(docs),
    )


def map_page(system: System, state: SearchState) -> Page:
    """The map is drawn from the model alone; the page holds the topic chosen on it."""
    topic = system.find_topic(state.item)
    if topic is None:
        return Page(view="map", state=state)
    group = _group(system, topic, keywords=2, related=_RELATED, papers=_PAPERS_ON_MAP)
    return Page(view="map", state=state, groups=(group,))


def areas_page(system: System, state: SearchState) -> Page | None:
    """Every broad area, and the sub-topics of the one that is open."""
    areas = areas_of(system)
    if not areas:
        return None
    opened = next((area.topics for area in areas if str(area.area) == state.item), ())
    groups = tuple(_group(system, topic) for topic in opened)
    return Page(view="areas", state=state, areas=areas, groups=groups)


def areas_of(system: System) -> tuple[Area, ...]:
    """A topic lies in the area that produces most of it, and in any that produces half as much."""
    model = system.topic_model
    if model.super_sub is None or model.doc_super is None:
        return ()
    step = max(1, len(model.doc_super) // 2000)
    sizes = model.doc_super[::step].mean(axis=0)
    joint = sizes[:, None] * model.super_sub
    origin = joint / joint.sum(axis=0)
    belongs = (origin >= 0.5 * origin.max(axis=0)) & system.visible
    strengths = (joint * origin * system.focus**8 + 1e-30) * belongs
    return tuple(
        Area(area=area, topics=tuple(best(strengths[area], model.n_topics).tolist()))
        for area in np.argsort(-sizes, kind="stable").tolist()
        if belongs[area].any()
    )


def prolific_people(system: System, state: SearchState) -> Page:
    """Who works on the collection as a whole, for a searcher who has asked for nothing yet."""
    authors = best(system.index.authors.papers.sizes(), _PEOPLE_OF_COLLECTION)
    return Page(view="people", state=state, people=profiles(system, authors))


def _group(
    system: System, topic: int, keywords: int = 1, related: int = 0, papers: int = 0
) -> TopicGroup:
    """`keywords` multiplies the number that the system shows beside results."""
    model = system.topic_model
    terms = model.keywords(topic, keywords * system.settings.keywords_per_topic)
    return TopicGroup(
        topic=topic,
        keywords=keywords_of(system, topic, terms),
        hits=hits_of(system, model.top_papers[topic, :papers]),
        related=related_topics(system, topic, related) if related else (),
    )
