"""What the browser sends: numbered events, drafts and saves, safe to send any number of times."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from studies.database import plain_sql
from studies.database.locks import locked_run
from studies.log import limits
from studies.models import Event, Run, RunStep, Stream
from studies.models.event import milliseconds
from studies.runs import answers, searching
from studies.runs.flow import find_step, mark_seen
from studies.runs.outages import note_offline

MAX_BATCH_EVENTS = 200
MAX_BATCH_DRAFTS = 25
MAX_BATCH_SAVES = 25
MAX_BATCH_BYTES = 1_000_000

# Coming back online may end a run's last step before the browser has sent what it holds.
GRACE_AFTER_COMPLETING = timedelta(hours=1)

BrowserKind = Literal[
    "enter",
    "resize",
    "leave",
    "view",
    "hover",
    "unfold",
    "fold",
    "scroll",
    "focus",
    "blur",
    "show",
    "hide",
    "type",
    "paste",
    "offline",
]
# A tab that is merely closed, or left open, sends none of these.
_SIGNS_OF_LIFE = {"enter", "hover", "unfold", "fold", "scroll", "focus", "type", "paste"}
_SEALS = ("leave", "hide")

_Storable = AfterValidator(lambda text: text.replace("\0", ""))
_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{0,32}$")]
_Time = Annotated[int, Field(ge=0, lt=2**43)]


class BrowserEvent(BaseModel):
    number: int = Field(ge=1, le=limits.MAX_EVENTS_A_RUN)
    kind: BrowserKind
    time: _Time
    page: _Name = ""
    paper: Annotated[str, Field(max_length=1000), _Storable] = ""
    rank: int | None = Field(default=None, ge=0, lt=2**31)
    value: int | None = Field(default=None, ge=0, lt=2**40)
    # A field's name or the window's size: the log holds nothing that was typed or pasted.
    text: str = Field(default="", pattern=r"^[A-Za-z0-9_-]{0,48}$")


class BrowserDraft(BaseModel):
    item: str = Field(max_length=40)
    text: Annotated[str, Field(max_length=answers.MAX_ANSWER_LENGTH), _Storable]
    revision: _Time
    """When it was typed, on the server's clock as the page knows it."""


class BrowserSave(BaseModel):
    paper: Annotated[str, Field(max_length=1000), _Storable]
    saved: bool
    time: _Time
    revision: _Time


class Batch(BaseModel):
    """Part of one stream. `sent` and each `time` are on the browser's own clock."""

    position: int = Field(ge=1, lt=2**15)
    stream: Annotated[_Name, Field(min_length=1)]
    sent: _Time
    events: list[BrowserEvent] = Field(default=[], max_length=MAX_BATCH_EVENTS)
    drafts: list[BrowserDraft] = Field(default=[], max_length=MAX_BATCH_DRAFTS)
    saves: list[BrowserSave] = Field(default=[], max_length=MAX_BATCH_SAVES)


def receive(run: Run, batch: Batch, now: datetime) -> None:
    """Store a batch. When this returns it is committed, and the browser may forget it."""
    with locked_run(run):
        step = find_step(run, batch.position)
        if step is None:
            return

        is_full = limits.is_full(run)
        limits.charge(run, len(batch.events) + len(batch.drafts) + len(batch.saves), now)
        if batch.events:
            _store_events(step, batch, now, discard=is_full)
        if _takes_work(run, now):
            _store_work(step, batch, now, with_saves=not is_full)

        kinds = {event.kind for event in batch.events}
        is_alive = batch.drafts or batch.saves or kinds & _SIGNS_OF_LIFE
        if is_alive and run.is_under_way:
            mark_seen(run, now, also=limits.COUNTERS)
        else:
            plain_sql.save(run, limits.COUNTERS)


def _takes_work(run: Run, now: datetime) -> bool:
    if run.status == Run.Status.COMPLETED and run.finished_at:
        return now - run.finished_at < GRACE_AFTER_COMPLETING
    return run.is_under_way


def _store_work(step: RunStep, batch: Batch, now: datetime, *, with_saves: bool) -> None:
    for draft in batch.drafts:
        typed_at = now - timedelta(milliseconds=max(0, milliseconds(now) - draft.revision))
        answers.save_draft(step, draft.item, draft.text, draft.revision, typed_at, now)

    # Timed by their age, like events, so that they fall in order among them.
    for save in batch.saves if with_saves else ():
        done_at = now - timedelta(milliseconds=max(0, batch.sent - save.time))
        searching.deliver_save(step, save.paper, save.saved, save.revision, done_at)


def _store_events(step: RunStep, batch: Batch, now: datetime, *, discard: bool) -> None:
    stream = plain_sql.fetch(Stream, step_id=step.pk, key=batch.stream)
    stream = stream or Stream(step=step, key=batch.stream)

    fresh = {event.number: event for event in batch.events}
    last = fresh[max(fresh)]
    if min(fresh) <= stream.highest:
        stored = step.events.filter(stream=stream.key, number__in=list(fresh))
        known = set(stored.values_list("number", flat=True))
        fresh = {number: event for number, event in fresh.items() if number not in known}

    rows = [] if discard else [_row(step, batch, event, now) for event in fresh.values()]
    plain_sql.insert(rows)
    for row in rows:
        if row.kind == Event.Kind.OFFLINE and row.value:
            note_offline(step, row.time - timedelta(milliseconds=row.value), row.time)

    stream.received += len(rows)
    if last.number > stream.highest:
        stream.highest, stream.sealed = last.number, last.kind in _SEALS
    plain_sql.save(stream, ["received", "highest", "sealed"])


def _row(step: RunStep, batch: Batch, event: BrowserEvent, now: datetime) -> Event:
    """The browser's clock may be wrong, so only the event's age is taken from it."""
    at = milliseconds(now) - max(0, batch.sent - event.time)
    return Event(
        step_id=step.pk,
        stream=batch.stream,
        at=max(at, milliseconds(step.started_at or now)),
        **event.model_dump(exclude={"time"}),
    )
