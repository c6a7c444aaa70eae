"""The one function from a system and a search state to a page."""

from typing import Any

from search.pages import browsing
from search.pages.page import Notice, Page
from search.pages.papers import paper_page
from search.state import MAX_QUERY_LENGTH, MAX_TICKS, SearchState
from search.systems import classic, keyword, topics
from search.systems.system import System


def build_page(system: System, params: Any) -> Page:
    """`params` is a `SearchState`, or whatever `SearchState.parse` reads."""
    asked = params if isinstance(params, SearchState) else SearchState.parse(params)
    state, notices = _within_limits(system, asked)

    page = _view(system, state)
    if page is None:
        notices.append(Notice(kind="not-found"))
        page = _results(system, state.but(view="results", item="", page=1))
    if notices:
        page = page.model_copy(update={"notices": (*notices, *page.notices)})
    return page


def _within_limits(system: System, state: SearchState) -> tuple[SearchState, list[Notice]]:
    """The state without what this system does not offer, so that no URL can switch it on."""
    notices = []
    if len(state.query) > MAX_QUERY_LENGTH:
        notices.append(Notice(kind="query-too-long"))
        state = state.but(query="")
    if len(state.ticks) > MAX_TICKS:
        notices.append(Notice(kind="too-many-ticks"))

    state = state.but(ticks=system.usable(state.ticks[:MAX_TICKS]))
    if system.settings.kind == "topics-classic":
        state = state.but(applied=system.usable(state.applied[:MAX_TICKS]))
    else:
        state = state.but(applied=(), topic_count=None, keyword_count=None)
    if not system.settings.has_filters:
        state = state.but(year_from=None, year_to=None, category="")
    return state, notices


def _view(system: System, state: SearchState) -> Page | None:
    match state.view:
        case "results":
            return _results(system, state)
        case "paper":
            return paper_page(system, state)
        case "author":
            from search.pages.authors import author_page  # Needs SciPy, which a search does not.

            return author_page(system, state)
        case "saved":
            return Page(view="saved", state=state)
        case "overview" if system.explores:
            return browsing.overview(system, state)
        case "topic" if system.explores:
            return browsing.topic_page(system, state)
        case "map" if system.browses:
            return browsing.map_page(system, state)
        case "areas" if system.browses:
            return browsing.areas_page(system, state)
        case "people" if system.browses:
            find = topics.people if _asks_something(system, state) else browsing.prolific_people
            return find(system, state)
    return None


def _results(system: System, state: SearchState) -> Page:
    if not _asks_something(system, state):
        return (
            browsing.overview(system, state) if system.explores else Page(view="start", state=state)
        )

    match system.settings.kind:
        case "topics":
            return topics.results(system, state)
        case "topics-classic":
            return classic.results(system, state)
        case "outside":
            from search.systems import outside  # Its HTTP client is slow to import.

            return outside.results(system, state)
    return keyword.results(system, state)


def _asks_something(system: System, state: SearchState) -> bool:
    ticks = state.applied if system.settings.kind == "topics-classic" else state.ticks
    return bool(state.query or state.is_filtered or any(tick.more for tick in ticks))
