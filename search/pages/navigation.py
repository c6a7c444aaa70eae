"""The tabs, the tray of ticks and the pager."""

from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString

from search.pages.cards import Cards
from search.pages.controls import address
from search.pages.environment import translator
from search.pages.page import Page
from search.state import MAX_PAGE, SearchState, View

_PAGES_NEARBY = 2


@dataclass(frozen=True)
class Stop:
    text: str
    href: str = ""
    is_current: bool = False


@dataclass(frozen=True)
class Tray:
    chips: SafeString
    clear: str


@dataclass(frozen=True)
class Pager:
    stops: list[Stop]
    previous: str
    next: str


def tabs(cards: Cards, page: Page) -> list[Stop]:
    system, _ = cards.system, translator()
    views: dict[View, str] = {"overview": _("Topics")} if system.explores else {}
    if system.browses:
        if system.topic_model.super_sub is not None:
            views["areas"] = _("Areas")
        views |= {"map": _("Map"), "people": _("People")}

    current = "overview" if page.view == "start" and system.explores else page.view
    stops = [Stop(text, cards.links.to(view), view == current) for view, text in views.items()]
    state = page.state
    if page.view != "start" and (state.query or state.ticks or state.is_filtered):
        stops.insert(0, Stop(_("Results"), cards.links.results, current == "results"))
    return stops


def tray(cards: Cards, state: SearchState) -> Tray:
    _ = translator()
    kinds = {"keyword": _("Word"), "paper": _("Paper"), "author": _("Author"), "topic": _("Topic")}
    remove = _("Remove “%(name)s” from %(list)s")
    chips = []
    for tick in state.ticks:
        name = cards.explainer.name(tick)
        action = cards.buttons.more if tick.more else cards.buttons.less
        label = escape(remove % {"name": name, "list": f"“{action}”"})
        chips.append(
            f'<li><button class="chip {"more" if tick.more else "less"}" form="search-state" '
            f'name="untick" value="{escape(tick.code)}" aria-label="{label}" title="{label}">'
            f"<small>{escape(kinds[tick.kind])}</small> <span>{escape(name)}</span></button></li>"
        )
    page = 1 if state.view == "results" else state.page
    return Tray(SafeString("".join(chips)), address(state.but(ticks=(), held=None, page=page)))


def pager(page: Page, size: int) -> Pager | None:
    state = page.state
    last = min(-(-page.total // size), MAX_PAGE)
    if last <= 1 and state.page == 1:
        return None

    nearby = range(max(state.page - _PAGES_NEARBY, 1), min(state.page + _PAGES_NEARBY, last) + 1)
    prefix = address(state.but(page=1))

    def to(number: int) -> str:
        return prefix if number == 1 else f"{prefix}{'&' * (prefix != '?')}page={number}"

    stops = [Stop(str(number), to(number), number == state.page) for number in nearby]
    if 1 not in nearby:
        stops[:0] = [Stop("1", to(1)), *([Stop("…")] if nearby.start > 2 else [])]
    previous = to(min(state.page - 1, max(last, 1))) if state.page > 1 else ""
    return Pager(stops, previous, to(state.page + 1) if state.page < last else "")
