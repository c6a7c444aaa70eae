"""The links and buttons of a page. A page has hundreds, so they are not made by templates."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import quote_plus

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from search.pages.frame import Frame
from search.pages.page import Page
from search.state import SearchState, Tick, TickKind, View
from search.systems.settings import SystemSettings

NOTHING = SafeString("")

_UNRESERVED = re.compile(r"[\w.-]+", re.ASCII)


class Links:
    """Addresses, relative to the current one, that keep the searcher's query and ticks."""

    def __init__(self, state: SearchState) -> None:
        self.state = state
        search = state.but(view="results", item="", page=1, expanded=(), held=None)
        # From a paper, the way back leads to the very page of results that it was opened from.
        keeps_place = state.view in ("results", "paper")
        place = state.but(view="results", item="") if keeps_place else search
        self._search = _prefix(search)
        self._place = self._search if place == search else _prefix(place)

    @property
    def results(self) -> SafeString:
        return SafeString(self._place.removesuffix("&amp;"))

    def to(self, view: View, item: object = "") -> SafeString:
        prefix = self._place if view == "paper" else self._search
        if not (text := str(item)):
            return SafeString(f"{prefix}view={view}")
        quoted = text if _UNRESERVED.fullmatch(text) else quote_plus(text)
        return SafeString(f"{prefix}view={view}&amp;item={quoted}")

    def expanding(self, entry: str) -> str:
        return address(self.state.but(expanded=(*self.state.expanded, entry)))


@lru_cache(maxsize=16)  # A page asks for its own several times.
def address(state: SearchState) -> str:
    return f"?{state.query_string()}"


def hidden_fields(state: SearchState) -> SafeString:
    fields = (f'<input type="hidden" name="{n}" value="{escape(v)}">' for n, v in state.pairs())
    return SafeString("".join(fields))


def _prefix(state: SearchState) -> str:
    return escape(f"{address(state)}&".replace("?&", "?"))


class Buttons:
    """Each submits one of the page's hidden forms, so that all work without a script."""

    def __init__(self, settings: SystemSettings, page: Page, frame: Frame) -> None:
        self.kinds = settings.tick_kinds
        # Before any search there is nothing to want less of.
        self.takes_less = settings.takes_less and page.view != "start"
        self.marks = {(tick.kind, tick.value): tick.more for tick in page.state.ticks}
        self.saved = set(frame.saved)
        self.can_save = bool(frame.save_url) or frame.replay

        self.more = _("Tick") if settings.kind == "topics-classic" else _("More like this")
        self.less = _("Less like this")
        self._more, self._less, self._save = map(escape, (self.more, self.less, _("Save")))

    def tick(self, kind: TickKind, value: str, name: str, compact: bool = False) -> SafeString:
        """The buttons that mark a thing: with their words, or `compact` as signs alone."""
        if kind not in self.kinds:
            return NOTHING
        more, less = ("", "") if compact else (self._more, self._less)
        return self._pair(kind, value, name, more, less)

    def keyword(self, word: str) -> SafeString:
        if "keyword" not in self.kinds:
            return SafeString(f'<span class="word">{escape(word)}</span>')
        pair = self._pair("keyword", word, word, escape(word), "")
        return SafeString(f'<span class="word">{pair}</span>')

    def save(self, paper: str, name: str) -> SafeString:
        if not self.can_save:
            return NOTHING
        is_saved = paper in self.saved
        form = "search-unsave" if is_saved else "search-save"
        return SafeString(
            f'<button class="mark save" form="{form}" name="paper" value="{escape(paper)}" '
            f'aria-pressed="{str(is_saved).lower()}" '
            f'aria-label="{self._save}: {escape(name)}">{self._save}</button>'
        )

    def _pair(self, kind: TickKind, value: str, name: str, more: str, less: str) -> SafeString:
        """`more` and `less` are what the buttons show, as HTML."""
        code, name = escape(Tick(kind, value).code), escape(name)
        mark = self.marks.get((kind, value))
        html = _button("more", code, mark is True, self._more, name, more)
        if self.takes_less:
            html += _button("less", f"-{code}", mark is False, self._less, name, less)
        return SafeString(html)


def _button(css: str, code: str, is_pressed: bool, action: str, name: str, text: str) -> str:
    field, pressed = ("untick", "true") if is_pressed else ("tick", "false")
    hint = "" if text == action else f' title="{action}: {name}"'
    return (
        f'<button class="mark {css}" form="search-state" name="{field}" value="{code}" '
        f'aria-pressed="{pressed}" aria-label="{action}: {name}"{hint}>{text}</button>'
    )
