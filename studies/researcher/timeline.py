"""A run as a list of moments, each with its caption."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import cast

from django.db.models import QuerySet

from search.pages.sentences import Explainer
from search.state import SearchState, Tick, TickKind
from studies.models import Event, Run, RunStep
from studies.researcher.wording import duration
from studies.systems import system_of

Kind = Event.Kind

_CAPTIONS = {
    Kind.STEP_START: "Started",
    Kind.SAVE: "Saved “{title}”",
    Kind.UNSAVE: "Took “{title}” off the list",
    Kind.UNFOLD: "Unfolded “{title}”",
    Kind.FOLD: "Folded “{title}”",
    Kind.SCROLL: "Scrolled to {value}% of the page",
    Kind.RESIZE: "Made the window {value} pixels wide",
    Kind.PASTE: "Pasted {value} characters",
    Kind.HIDE: "Left the tab",
    Kind.SHOW: "Came back to the tab",
    Kind.OFFLINE: "Had been offline for {duration}",
    Kind.TIME_GRANTED: "Was granted {duration}",
    Kind.SEARCH_ERROR: "The search service failed: {text}",
}
_SHOWN = [Kind.PAGE, Kind.STEP_END, *_CAPTIONS]
_VIEWS = {
    "overview": "the overview of topics",
    "map": "the map of topics",
    "areas": "the areas",
    "people": "who works on this",
    "saved": "the reading list",
}


@dataclass(frozen=True)
class Moment:
    event: int
    milliseconds: int
    """Since the run's first event."""
    caption: str


def timeline(run: Run) -> list[tuple[RunStep, list[Moment]]]:
    """In order of time, so a step that was reopened appears twice."""
    steps = {step.pk: step for step in run.steps.all()}
    events = list(moments_of(run).defer("data"))
    chapters = []
    for step_id, chapter in groupby(events, lambda event: event.step_id):
        step = steps[step_id]
        moments = [
            Moment(event.pk, event.at - events[0].at, caption)
            for event, caption in _captioned(step, chapter)
        ]
        if moments:
            chapters.append((step, moments))
    return chapters


def moments_of(run: Run) -> QuerySet[Event]:
    """Within its step's time only: a browser also reports leaving a step that has ended."""
    events = Event.objects.filter(step__in=run.steps.all(), kind__in=_SHOWN)
    events = events.exclude(kind=Kind.SCROLL, page="")
    for step in run.steps.exclude(ended_at=None):
        assert step.ended_at
        events = events.exclude(step=step, at__gte=step.ended_at.timestamp() * 1000, stream__gt="")
    return events.order_by("at", "pk")


def _captioned(step: RunStep, events: Iterable[Event]) -> Iterable[tuple[Event, str]]:
    state = None
    for event in events:
        if event.kind == Kind.PAGE:
            before, state = state, SearchState.parse(event.text)
            yield event, _page_caption(step, before, state)
        elif event.kind == Kind.STEP_END:
            yield event, "Ran out of time" if event.text == "timed_out" else "Finished"
        elif event.kind in (Kind.UNFOLD, Kind.FOLD) and not event.paper:
            yield event, f"{event.kind.capitalize()}ed a panel"
        else:
            facts = {
                "title": paper_title(step, event.paper),
                "value": event.value,
                "text": event.text,
            }
            lasting = duration((event.value or 0) / 1000)
            yield event, _CAPTIONS[Kind(event.kind)].format(duration=lasting, **facts)


def _page_caption(step: RunStep, before: SearchState | None, state: SearchState) -> str:
    if state == before:
        return "Loaded the same page again"
    before = before or SearchState()
    if added := [tick for tick in state.ticks if tick not in before.ticks]:
        like = "More like" if added[0].more else "Less like"
        return f"{like} {_named(step, *added)}"
    removed = [tick for tick in before.ticks if tick not in state.ticks]
    if removed and state.query == before.query:
        return f"Unticked {_named(step, *removed)}"
    if state.view in _VIEWS:
        return f"Opened {_VIEWS[state.view]}"
    if state.view != "results":
        return f"Opened {_named(step, Tick(cast(TickKind, state.view), state.item))}"
    if not state.query and not state.ticks:
        return "Saw the start page"
    if state.query != before.query:
        return f"Searched for “{state.query}”" if state.query else "Cleared the query"
    if before.view != "results":
        return "Went back to the results"
    return f"Went to page {state.page}" if state.page != before.page else "Changed the results"


def _named(step: RunStep, *ticks: Tick) -> str:
    return ", ".join(f"the {tick.kind} “{_name(step, tick)}”" for tick in ticks)


def paper_title(step: RunStep, paper: str) -> str:
    return _name(step, Tick("paper", paper)) if paper and step.system else paper


def _name(step: RunStep, tick: Tick) -> str:
    """A title, an author's name or a topic's label, as the step's frozen system has it."""
    return Explainer(system_of(step.run.version, step.system)).name(tick)
