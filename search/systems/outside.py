"""A researcher's own system: it ranks the collection's papers, and Berrypick shows them."""

from typing import Any

from search.pages.page import Hit, Page, Reason
from search.ranking.matching import Match
from search.state import SearchState
from search.systems.listing import page_span
from search.systems.service import Reply, ServiceError, ask, check_host
from search.systems.system import System

__all__ = ["check_host", "results"]

_LONGEST_REASON = 300


def results(system: System, state: SearchState) -> Page:
    settings = system.settings
    try:
        reply = ask(settings.url, _request(system, state), settings.timeout)
    except ServiceError as error:
        return Page(view="results", state=state, feedback=state.ticks, failure=str(error))

    start = page_span(state, settings.page_size).start
    hits, skipped = _hits(system, reply, start + 1)
    is_full = len(reply.results) >= settings.page_size
    # A service need not count its matches: a full page promises one more.
    at_least = start + min(len(reply.results), settings.page_size)
    return Page(
        view="results",
        state=state,
        feedback=state.ticks,
        hits=hits,
        total=at_least + is_full if reply.total is None else max(reply.total, at_least),
        is_counted=reply.total is not None or not is_full,
        terms=Match(system.index, state).highlights,
        skipped=skipped,
        failure="No id in the reply is in the collection." if skipped and not hits else "",
    )


def _request(system: System, state: SearchState) -> dict[str, Any]:
    authors = system.index.authors

    def ticked(more: bool) -> dict[str, list[str]]:
        ticks = [tick for tick in state.ticks if tick.more == more]
        people = (authors.by_key(tick.value) for tick in ticks if tick.kind == "author")
        return {
            "papers": [tick.value for tick in ticks if tick.kind == "paper"],
            "authors": [authors.names[author] for author in people if author is not None],
        }

    return {
        "protocol": 1,
        "query": state.query,
        "offset": page_span(state, system.settings.page_size).start,
        "limit": system.settings.page_size,
        "more": ticked(more=True),
        "less": ticked(more=False),
    }


def _hits(system: System, reply: Reply, first_rank: int) -> tuple[tuple[Hit, ...], tuple[str, ...]]:
    hits: dict[str, Hit] = {}
    skipped = []
    for result in reply.results[: system.settings.page_size]:
        if not system.holds(result.id):
            skipped.append(result.id)
        elif result.id not in hits:
            text = (result.reason or "")[:_LONGEST_REASON] * system.settings.explanations
            reasons = (Reason(kind="service", values=(text,)),) if text else ()
            hits[result.id] = Hit(paper=result.id, rank=first_rank + len(hits), reasons=reasons)
    return tuple(hits.values()), tuple(skipped)
