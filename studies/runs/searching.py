"""Searching within a step: the server logs each page in the request that serves it."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from jobs.errors import UserError
from search.pages.page import Page
from search.state import SearchState
from studies.database import plain_sql
from studies.database.locks import locked_run
from studies.log import limits
from studies.models import Event, RunStep, SavedPaper
from studies.models.event import milliseconds
from studies.runs.answers import still_counts
from studies.runs.flow import is_overdue, is_waiting, mark_seen
from studies.systems import pin_of, system_of

Kind = Event.Kind

SEARCHING_STEPS = ("practice", "search")
MAX_SAVED = 500


class StepOverError(Exception):
    """The run has moved on, or the step's time is up."""


def log_page(step: RunStep, page: Page, now: datetime) -> str:
    """Record a page that is about to be served, and what led to it. Returns the page's id."""
    run = step.run
    served = Event(
        kind=Kind.PAGE,
        text=page.state.query_string(),
        value=pin_of(run.version, step.system).topic_model_id,
        data=page.to_json(),
    )
    page_id = secrets.token_hex(6)

    with locked_run(run):
        _check_open(step, now)
        _charge(step, limits.PAGE_COST, now)
        events = [*_tick_changes(step, page.state), *_firsts(step, page), served]
        if page.failure:
            events.append(Event(kind=Kind.SEARCH_ERROR, text=page.failure))
        for event in events:
            event.step, event.at, event.page = step, milliseconds(now), page_id
        plain_sql.insert(events)
    return page_id


def saved_papers(step: RunStep) -> list[str]:
    return plain_sql.column(SavedPaper, "paper", step_id=step.pk)


def set_saved(step: RunStep, paper: str, saved: bool, now: datetime) -> None:
    """Put a paper on the step's reading list or take it off. Repeating it changes nothing."""
    paper = _known_id(step, paper)
    with locked_run(step.run):
        _check_open(step, now)
        if _change_list(step, paper, saved, now):
            _charge(step, 1, now)


def deliver_save(step: RunStep, paper: str, saved: bool, revision: int, done_at: datetime) -> None:
    """The same from a browser's queue, for a locked run: it may come late, or more than once."""
    if step.kind not in SEARCHING_STEPS or not still_counts(step, done_at):
        return
    # A refusal must not hold up the rest of the queue.
    with suppress(UserError):
        paper = _known_id(step, paper)
        earlier = step.events.filter(kind__in=[Kind.SAVE, Kind.UNSAVE], paper=paper)
        if not earlier.filter(value__gte=revision).exists():
            _change_list(step, paper, saved, max(done_at, step.started_at or done_at), revision)


def _known_id(step: RunStep, paper: str) -> str:
    index = system_of(step.run.version, step.system).index
    doc = index.find_id(paper)
    if doc is None:
        raise UserError("There is no such paper in this collection.")
    return index.ids[doc]


def _change_list(
    step: RunStep, paper: str, saved: bool, at: datetime, revision: int | None = None
) -> bool:
    papers = saved_papers(step)
    if saved == (paper in papers):
        return False
    if saved and len(papers) >= MAX_SAVED:
        raise UserError(f"A reading list holds at most {MAX_SAVED} papers.")

    if saved:
        step.saved_papers.create(paper=paper, saved_at=at)
    else:
        step.saved_papers.filter(paper=paper).delete()
    kind = Kind.SAVE if saved else Kind.UNSAVE
    step.events.create(kind=kind, at=milliseconds(at), paper=paper, value=revision)
    return True


def _check_open(step: RunStep, now: datetime) -> None:
    is_current = step.run.is_under_way and step.run.position == step.position
    if not is_current or is_waiting(step) or is_overdue(step, now):
        raise StepOverError


def _charge(step: RunStep, cost: int, now: datetime) -> None:
    if limits.is_full(step.run):
        raise UserError("This run's log is full, so it cannot search any more.")
    limits.charge(step.run, cost, now)
    mark_seen(step.run, now, also=limits.COUNTERS)


def _tick_changes(step: RunStep, state: SearchState) -> Iterator[Event]:
    last = plain_sql.column(Event, "text", last=True, step_id=step.pk, kind=Kind.PAGE.value)
    before = SearchState.parse(last[0]).ticks if last else ()
    for kind, ticks, others in (
        (Kind.UNTICK, before, state.ticks),
        (Kind.TICK, state.ticks, before),
    ):
        for tick in ticks:
            if tick not in others:
                paper = tick.value if tick.kind == "paper" else ""
                yield Event(kind=kind, text=tick.code, paper=paper)


def _firsts(step: RunStep, page: Page) -> list[Event]:
    """What the page shows that the participant has not asked for before in this step."""
    return [
        event
        for event in _actions(page)
        if not plain_sql.column(Event, "id", step_id=step.pk, kind=str(event.kind), text=event.text)
    ]


def _actions(page: Page) -> Iterator[Event]:
    state = page.state
    if any(notice.kind == "not-found" for notice in page.notices) and state.item:
        return

    if page.view == "results":
        if state.query:
            yield Event(kind=Kind.QUERY, text=state.query)
        if page.feedback:
            codes = "\n".join(sorted(tick.code for tick in page.feedback))
            yield Event(kind=Kind.FEEDBACK, text=codes, value=len(page.feedback))
    elif page.view == "paper":
        yield Event(kind=Kind.OPEN_PAPER, text=state.item, paper=state.item)
    elif page.view == "author":
        yield Event(kind=Kind.OPEN_AUTHOR, text=state.item)
    elif page.view != "start":
        yield Event(kind=Kind.BROWSE, text=f"{page.view}:{state.item}".removesuffix(":"))
