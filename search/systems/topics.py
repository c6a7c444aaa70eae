"""`topics`: one ranked list, steered by ticks, with the topics and people that organise it."""

import numpy as np

from search.pages.page import Hit, Page, Reason
from search.ranking.blend import Blend
from search.ranking.known_items import Known, known_items
from search.ranking.matching import Match
from search.ranking.recipe import Recipe
from search.state import SearchState
from search.store import Array
from search.systems.listing import page_span, people_of, query_notices
from search.systems.organising import Outline, main_topics, profiles
from search.systems.reasons import explain
from search.systems.system import System

_PEOPLE_BESIDE = 5
_PEOPLE_LISTED = 20
_NAMESAKES = 8


def results(system: System, state: SearchState, recipe: Recipe | None = None) -> Page:
    match = Match(system.index, state)
    blend = Blend(match, system.model, state.ticks, recipe or Recipe())
    pinned = _pinned(blend, state)

    span = page_span(state, system.settings.page_size)
    ranked, held = _order(blend, state, pinned, span.stop)
    docs = ranked[span]
    outline = Outline(system, blend)
    is_identified = any(kind in ("id", "name") for kind in pinned.values())
    return Page(
        view="results",
        state=state,
        feedback=state.ticks,
        hits=_hits(system, blend, docs, span.start + 1, pinned, held),
        groups=outline.groups(state.ticks, without=docs),
        people=people_of(system, outline.authors(_PEOPLE_BESIDE) if system.browses else ()),
        namesakes=people_of(system, blend.named[:_NAMESAKES]),
        total=blend.total + sum(blend.first_pass[doc] <= 0 for doc in {*pinned, *held}),
        terms=_highlights(system, match, state),
        notices=() if is_identified else query_notices(system, match),
    )


def people(system: System, state: SearchState) -> Page:
    """Who works on what the query and ticks describe."""
    blend = Blend(Match(system.index, state), system.model, state.ticks, Recipe())
    found = profiles(system, Outline(system, blend).authors(_PEOPLE_LISTED))
    return Page(view="people", state=state, feedback=state.ticks, people=found)


def _pinned(blend: Blend, state: SearchState) -> dict[int, Known]:
    """The papers that the query names, in order. Each tier is ordered by score."""
    pinned: dict[int, Known] = {}
    # Quoting a title or a name does not stop it being one, but the filters still hold.
    allowed = blend.match.filters
    unwanted = {
        blend.index.find_id(t.value) for t in state.ticks if t.kind == "paper" and not t.more
    }
    for kind, docs in known_items(blend.match, blend.named):
        docs = docs if allowed is None else docs[allowed[docs]]
        for doc in docs[np.argsort(-blend.first_pass[docs], kind="stable")].tolist():
            if doc not in unwanted:
                pinned.setdefault(doc, kind)
    return pinned


def _order(
    blend: Blend, state: SearchState, pinned: dict[int, Known], count: int
) -> tuple[Array, list[int]]:
    docs = list(dict.fromkeys([*pinned, *blend.top(count + len(pinned)).tolist()]))
    held = []
    if state.held and state.ticks and state.ticks[-1].kind == "paper":
        held = blend.ticked[-1:]
        docs = [doc for doc in docs if doc not in held]
        docs.insert(state.held - 1, held[0])
    return np.array(docs, np.int64), held


def _hits(
    system: System,
    blend: Blend,
    docs: Array,
    first_rank: int,
    pinned: dict[int, Known],
    held: list[int],
) -> tuple[Hit, ...]:
    explains = system.settings.explanations and len(docs) > 0
    reasons = explain(system, blend, docs) if explains else [()] * len(docs)
    topics = main_topics(system, system.topic_model.doc_topic[docs])
    hits = []
    for place, doc in enumerate(docs.tolist()):
        why = reasons[place]
        if explains and doc in pinned:
            why = (Reason(kind=pinned[doc]), *why)
        if explains and doc in held:
            why = (Reason(kind="held"),)
        paper = system.index.ids[doc]
        hits.append(Hit(paper=paper, rank=first_rank + place, topic=topics[place], reasons=why))
    return tuple(hits)


def _highlights(system: System, match: Match, state: SearchState) -> tuple[int, ...]:
    keywords = " ".join(tick.value for tick in state.ticks if tick.kind == "keyword" and tick.more)
    return tuple(dict.fromkeys([*match.highlights, *system.index.vocabulary.analyze(keywords)]))
