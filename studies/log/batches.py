"""What the browser sends: numbered events and drafts, safe to send any number of times."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from studies.database import plain_sql
from studies.database.locks import locked_run
from studies.log import limits
from studies.models import Event, Run, RunStep, Stream
from studies.models.event import milliseconds
from studies.runs import answers
from studies.runs.flow import find_step, mark_seen
from studies.runs.outages import note_offline

MAX_BATCH_EVENTS = 200
MAX_BATCH_DRAFTS = 25
MAX_BATCH_BYTES = 1_000_000

BrowserKind = Literal[
    "enter",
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
    # Only ever the name of a field: the log holds nothing that was typed or pasted.
    text: str = Field(default="", pattern=r"^[A-Za-z0-9_-]{0,48}$")


class BrowserDraft(BaseModel):
    item: str = Field(max_length=40)
    text: Annotated[str, Field(max_length=answers.MAX_ANSWER_LENGTH), _Storable]
    revision: _Time
    """When it was typed, on the server's clock as the page knows it."""


class Batch(BaseModel):
    """Part of one stream. `sent` and each event's `time` are on the browser's own clock."""

    position: int = Field(ge=1, lt=2**15)
    stream: Annotated[_Name, Field(min_length=1)]
    sent: _Time
    events: list[BrowserEvent] = Field(default=[], max_length=MAX_BATCH_EVENTS)
    drafts: list[BrowserDraft] = Field(default=[], max_length=MAX_BATCH_DRAFTS)


def receive(run: Run, batch: Batch, now: datetime) -> None:
    """Store a batch. When this returns it is committed, and the browser may forget it."""
    with locked_run(run):
        step = find_step(run, batch.position)
        if step is None:
            return

        is_full = limits.is_full(run)
        limits.charge(run, len(batch.events) + len(batch.drafts), now)
        if batch.events:
            _store_events(step, batch, now, discard=is_full)
        if run.is_under_way:
            _store_drafts(step, batch, now)

        is_alive = batch.drafts or any(event.kind in _SIGNS_OF_LIFE for event in batch.events)
        if is_alive and run.is_under_way:
            mark_seen(run, now, also=limits.COUNTERS)
        else:
            plain_sql.save(run, limits.COUNTERS)


def _store_drafts(step: RunStep, batch: Batch, now: datetime) -> None:
    for draft in batch.drafts:
        age = timedelta(milliseconds=max(0, milliseconds(now) - draft.revision))
        answers.save_draft(step, draft.item, draft.text, draft.revision, now - age, now)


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
