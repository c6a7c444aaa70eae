"""What was on a participant's screen at one moment. Nothing is searched again."""

import re
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet, Sum

from search.pages.page import Page
from studies.models import Event

Kind = Event.Kind

_SIZES = [Kind.ENTER, Kind.RESIZE]
USUAL_WINDOW = (1280, 800)
# The browser reports a scroll only once it has paused.
_SCROLL_DELAY_MS = 700


@dataclass(frozen=True)
class Screen:
    """The search page at one moment."""

    page: Page
    saved: list[str]
    unfolded: list[str]
    window: tuple[int, int]
    scrolled: int
    """How far down the page the window's lower edge was, in percent. 0 is the top."""
    attention: list[dict[str, Any]]
    """For each paper, over the page's whole life: `rank`, and milliseconds `seen` and `hovered`."""


def screen_at(event: Event) -> Screen | None:
    """The page that the event concerns or, if it names none, the one served last."""
    events = event.step.events.order_by("at", "pk")
    so_far = events.filter(Q(at__lt=event.at) | Q(at=event.at, pk__lte=event.pk))
    served = events.filter(kind=Kind.PAGE, page=event.page).first() if event.page else None
    served = served or so_far.filter(kind=Kind.PAGE).last()
    if served is None:
        return None

    on_page = events.filter(page=served.page, kind__in=[Kind.VIEW, Kind.HOVER])
    attention = on_page.values("paper", "rank").annotate(
        seen=Sum("value", filter=Q(kind=Kind.VIEW)), hovered=Sum("value", filter=Q(kind=Kind.HOVER))
    )
    return Screen(
        Page.from_json(served.data or {}),
        _switched_on(so_far, Kind.SAVE, Kind.UNSAVE),
        _switched_on(so_far.filter(page=served.page), Kind.UNFOLD, Kind.FOLD),
        _window(so_far.filter(kind__in=_SIZES).last() or events.filter(kind__in=_SIZES).first()),
        _scrolled(events, event, served),
        sorted(
            map(dict, attention.order_by()), key=lambda row: (not row["rank"], row["rank"] or 0)
        ),
    )


def _window(reported: Event | None) -> tuple[int, int]:
    size = reported and re.fullmatch(r"([1-9][0-9]{2,3})x([1-9][0-9]{2,3})", reported.text)
    return (int(size[1]), int(size[2])) if size else USUAL_WINDOW


def _scrolled(events: QuerySet[Event], event: Event, served: Event) -> int:
    """A tick keeps the page where it was, so the last scroll holds until a page is loaded anew."""
    if event.kind == Kind.SCROLL:
        return event.value or 0
    so_far = Q(at__lte=event.at) | Q(page=served.page, at__lte=event.at + _SCROLL_DELAY_MS)
    last = events.filter(so_far, kind__in=[Kind.SCROLL, Kind.ENTER]).last()
    return (last.value or 0) if last and last.kind == Kind.SCROLL else 0


def _switched_on(events: QuerySet[Event], on: str, off: str) -> list[str]:
    papers: dict[str, None] = {}
    for kind, paper in events.filter(kind__in=[on, off]).values_list("kind", "paper"):
        papers.pop(paper, None)
        if kind == on:
            papers[paper] = None
    return list(papers)
