"""From a page, fresh or replayed, to HTML. Nothing here searches."""

from functools import lru_cache
from typing import Any

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from search.index.reader import Index
from search.pages import topic_map
from search.pages.browsing import TOPICS_IN_OVERVIEW
from search.pages.cards import Cards, PersonCard, TopicCard
from search.pages.controls import address, hidden_fields
from search.pages.environment import TEMPLATES, translator
from search.pages.frame import Frame
from search.pages.navigation import pager, tabs, tray
from search.pages.page import Hit, Page, Person
from search.pages.sentences import message, shortened
from search.ranking.scores import best
from search.state import MAX_COUNT, SearchState, Tick
from search.systems.system import System

_CATEGORIES_OFFERED = 200


def render_page(request: HttpRequest, system: System, page: Page, frame: Frame) -> SafeString:
    cards = Cards(system, page, frame)
    settings, state = system.settings, page.state
    in_rounds = settings.kind == "topics-classic"
    hits = tuple(Hit(paper=paper) for paper in frame.saved) if page.view == "saved" else page.hits
    page_size = TOPICS_IN_OVERVIEW if page.view in ("start", "overview") else settings.page_size
    context = {
        "_": translator(),
        "body": f"{_body(system, page)}.html",
        "page": page,
        "state": state,
        "frame": frame,
        "system": system,
        "in_rounds": in_rounds,
        "here": address(state),
        "back": cards.links.results,
        "step": _step(cards, page),
        "csrf_token": get_token(request) if frame.save_url else None,
        "return_to": f"{request.path}{address(state)}" if frame.save_url else "",
        "total": f"{page.total:,}",
        "size": f"{len(system.index):,}",
        "papers": cards.papers(hits),
        "topics": [TopicCard(cards, group) for group in page.groups],
        "people": cards.people(page.people),
        "namesakes": cards.people(page.namesakes),
        "messages": [message(notice, state) for notice in page.notices],
        "tabs": tabs(cards, page),
        "reading_list": cards.links.to("saved"),
        "tray": tray(cards, state),
        "pager": pager(page, page_size),
        **_forms(system, state, in_rounds),
        **_particulars(cards, page),
    }
    return SafeString(TEMPLATES.get_template("search.html").render(context))


def _body(system: System, page: Page) -> str:
    if page.view == "start" and system.explores:
        return "overview"
    if page.view == "results" and system.settings.kind == "topics-classic":
        return "rounds"
    return "failure" if page.failure else page.view


def _forms(system: System, state: SearchState, in_rounds: bool) -> dict[str, Any]:
    """What the search form carries over, and what a tick's form does."""
    reorders = state.view == "results" and not in_rounds
    settings = system.settings
    return {
        "kept_by_search": hidden_fields(SearchState(ticks=() if in_rounds else state.ticks)),
        "kept_by_tick": hidden_fields(state.but(held=None, page=1 if reorders else state.page)),
        "categories": _category_options(system.index, state.category),
        "topic_count": state.topic_count or settings.topics_shown,
        "keyword_count": state.keyword_count or settings.keywords_per_topic,
        "max_count": MAX_COUNT,
    }


@lru_cache(maxsize=8)
def _category_options(index: Index, chosen: str) -> SafeString:
    largest = best(index.category_papers.sizes(), _CATEGORIES_OFFERED).tolist()
    names = sorted({index.categories[category] for category in largest} | {chosen} - {""})
    options = ((" selected" if name == chosen else "", name) for name in names)
    return format_html_join("", "<option{}>{}</option>", options)


def _particulars(cards: Cards, page: Page) -> dict[str, Any]:
    system, links = cards.system, cards.links
    if page.view == "author":
        author = PersonCard(cards, Person(key=page.state.item, papers=page.total))
        return {"author": author, "show_all": links.expanding("all")}
    if page.view == "map":
        chosen, related = next(((g.topic, g.related) for g in page.groups), (None, ()))
        return {"map": topic_map.draw(system, links, chosen, related)}
    if page.view == "areas":
        return {"areas": [_area(cards, page, area.area, area.topics) for area in page.areas]}
    return {"all_people": links.to("people")}


def _area(cards: Cards, page: Page, area: int, topics: tuple[int, ...]) -> dict[str, Any]:
    is_open = page.state.item == str(area)
    leading = dict.fromkeys(map(cards.system.short_label, topics))
    return {
        "number": str(area),
        "label": " · ".join(list(leading)[:3]),
        "size": len(topics),
        "is_open": is_open,
        "href": cards.links.to("areas", "" if is_open else area),
    }


def _step(cards: Cards, page: Page) -> str:
    """The page's entry on the trail, or nothing for a page that is no step of a search."""
    name, state = cards.explainer.name, page.state
    if page.view in ("paper", "author", "topic"):
        kinds = {"paper": _("Paper"), "author": _("Author"), "topic": _("Topic")}
        return f"{kinds[page.view]}: {shortened(name(Tick(page.view, state.item)))}"
    if page.view != "results":
        return ""

    parts = [f"“{shortened(state.query)}”"] if state.query else []
    if state.is_filtered:
        years = f"{state.year_from or ''}–{state.year_to or ''}".removesuffix(
            "–" * (not state.year_from)
        )
        parts += filter(None, [years, state.category])
    if len(page.feedback) > 2:
        parts.append(f"(+{len(page.feedback) - 2})")
    parts += (f"{'+' if t.more else '−'} {shortened(name(t))}" for t in page.feedback[-2:])
    return " ".join(parts)
