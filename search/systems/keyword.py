"""Baselines: `keyword` ranks by BM25; `keyword-newest` needs every word, and sorts by date."""

import numpy as np

from search.pages.page import Hit, Page, Reason
from search.ranking.known_items import by_id
from search.ranking.matching import Match
from search.ranking.scores import best
from search.state import SearchState
from search.store import Array
from search.systems.listing import hits_of, page_span, query_notices
from search.systems.reasons import matched_words
from search.systems.system import System


def results(system: System, state: SearchState) -> Page:
    span = page_span(state, system.settings.page_size)
    if _looks_like_id(state.query) and (doc := by_id(system.index, state.query)) is not None:
        reasons = (Reason(kind="id"),) if system.settings.explanations else ()
        only = [Hit(paper=system.index.ids[doc], rank=1, reasons=reasons)]
        return Page(view="results", state=state, hits=tuple(only[span]), total=1)

    match = Match(system.index, state, require_all=system.settings.kind == "keyword-newest")
    docs, total = rank(system, match, span.stop)
    hits = hits_of(system, docs[span], span.start + 1)
    if system.settings.explanations:
        hits = tuple(map(_explained, hits, matched_words(match, docs[span])))
    return Page(
        view="results",
        state=state,
        hits=hits,
        total=total,
        terms=match.highlights,
        notices=query_notices(system, match),
    )


def rank(system: System, match: Match, count: int) -> tuple[Array, int]:
    """The first `count` papers, and how many match in all."""
    by_date = system.settings.kind == "keyword-newest" or not match.texts
    if not by_date and (shortlist := match.shortlist()):
        docs, scores = shortlist
        return docs[best(scores, count)], len(docs)

    scores = match.scores()
    matching = scores > 0
    if by_date:
        # Among papers of one day, the later in the collection comes first.
        newest = best(((system.index.dates + 1) * matching)[::-1], count)
        return len(scores) - 1 - newest, int(np.count_nonzero(matching))
    return best(scores, count), int(np.count_nonzero(matching))


def _explained(hit: Hit, words: tuple[str, ...]) -> Hit:
    reasons = (Reason(kind="words", values=words),) if words else ()
    return Hit(paper=hit.paper, rank=hit.rank, reasons=reasons)


def _looks_like_id(query: str) -> bool:
    """An id such as "1984" or "web" is a word too, and the words' results must not be lost."""
    return any(map(str.isdigit, query)) and not query.isdecimal()
