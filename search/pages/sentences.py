"""Reasons, notices and ticks in plain words."""

import re
from dataclasses import dataclass
from functools import cache

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from search.pages.controls import address
from search.pages.page import Notice, Reason
from search.pages.typesetting import typeset
from search.state import MAX_QUERY_LENGTH, MAX_TICKS, SearchState, Tick
from search.systems.system import System

_TITLE_LENGTH = 48
_IN_SUMMARY = 3
_WORTH_MENTIONING = 5


@dataclass(frozen=True)
class Message:
    text: str
    link: str = ""
    link_text: str = ""


class Explainer:
    def __init__(self, system: System) -> None:
        self.system = system
        self._patterns = _reason_patterns(get_language())
        self._names: dict[tuple[str, str], str] = {}
        self._sentences: dict[tuple[str, tuple[str, ...]], str] = {}

    def name(self, tick: Tick) -> str:
        """What a tick is on: the word, title, author's name or topic's label."""
        if tick[:2] not in self._names:
            self._names[tick[:2]] = self._name(tick)
        return self._names[tick[:2]]

    def summary(self, reasons: tuple[Reason, ...]) -> list[str]:
        """The main reasons. Every result has well-scoring neighbours, so they come last."""
        main = [
            reason
            for reason in reasons
            if reason.kind != "neighbours" and not 0 < reason.share < _WORTH_MENTIONING
        ]
        # Lines that begin alike are easier to scan.
        chosen = (main or reasons)[:_IN_SUMMARY]
        chosen = sorted(chosen, key=lambda reason: (reason.share > 0, reason.kind != "words"))
        return list(map(self.sentence, chosen))

    def sentence(self, reason: Reason) -> str:
        if (key := (reason.kind, reason.values)) not in self._sentences:
            self._sentences[key] = self._sentence(*key)
        return self._sentences[key]

    def _sentence(self, kind: str, values: tuple[str, ...]) -> str:
        if not values:
            return self._patterns[f"{kind} alone" if f"{kind} alone" in self._patterns else kind]

        text = values[0]
        if kind in ("words", "related", "keyword"):
            *first, last = (f"“{word}”" for word in values)
            text = (
                self._patterns["and"] % {"first": ", ".join(first), "last": last} if first else last
            )
        elif kind == "likeness" and (tick := Tick.parse(text)):
            return self._patterns[f"like {tick.kind}"] % {"what": shortened(self.name(tick))}
        elif kind in ("topic", "mixture"):
            text = shortened(self.system.label(int(text)))
        elif kind == "author":
            text = self.name(Tick("author", text))
        return self._patterns[kind] % {"what": text}

    def _name(self, tick: Tick) -> str:
        index = self.system.index
        if tick.kind == "paper" and (doc := index.find_id(tick.value)) is not None:
            return typeset(index.paper(doc).title).plain or tick.value
        if tick.kind == "author" and (author := index.authors.by_key(tick.value)) is not None:
            return index.authors.names[author]
        return self.system.label(int(tick.value)) if tick.kind == "topic" else tick.value


@cache
def _reason_patterns(language: str) -> dict[str, str]:
    return {
        "id": _("Has this id."),
        "title": _("Has exactly this title."),
        "name": _("By the author you named."),
        "rare": _("One of very few papers with what you typed."),
        "held": _("You have just marked this paper."),
        "words": _("Matches %(what)s."),
        "related": _("Shares %(what)s with the best matches."),
        "related alone": _("Worded like the best matches."),
        "like paper": _("Resembles “%(what)s”."),
        "like author": _("Resembles the work of %(what)s."),
        "keyword": _("Has your word %(what)s."),
        "topic": _("In your topic “%(what)s”."),
        "author": _("By %(what)s, whom you marked."),
        "mixture": _("On the topic “%(what)s”."),
        "mixture alone": _("Has a similar mix of topics."),
        "neighbours": _("Close to other good results."),
        "and": _("%(first)s and %(last)s"),
        "service": "%(what)s",
    }


def shortened(text: str) -> str:
    if len(text) <= _TITLE_LENGTH:
        return text
    return text[:_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(",:;") + "…"


def message(notice: Notice, state: SearchState) -> Message:
    patterns = {
        "unknown-word": _("No paper has the word “%(text)s”."),
        "unused-word": _("Too common or too rare to choose topics by: %(text)s."),
        "phrase-relaxed": _("No paper has the phrase “%(text)s”, so its words were searched for."),
        "operators-ignored": _("Nothing fits this query exactly, so its words were searched for."),
        "query-too-long": _("That query is too long. The limit is %(length)s characters."),
        "too-many-ticks": _("You can mark %(ticks)s things at most. Remove one to add another."),
        "not-found": _("That page is not in this collection."),
    }
    values = {"text": notice.text, "length": f"{MAX_QUERY_LENGTH:,}", "ticks": MAX_TICKS}
    text = patterns[notice.kind] % values
    if not notice.suggestion:
        return Message(text)

    word = rf"(?<![^\W_]){re.escape(notice.text)}(?![^\W_])"
    query = re.sub(word, lambda _match: notice.suggestion, state.query)
    question = _("Did you mean “%(word)s”?") % {"word": notice.suggestion}
    return Message(text, address(state.but(query=query, page=1)), question)
