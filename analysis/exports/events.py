"""The log as JSON Lines, read and written a step at a time."""

import json
from collections.abc import Iterator, Mapping

from django.db.models import TextField
from django.db.models.functions import Cast

from analysis.dataset import Dataset
from analysis.exports.table import Column
from analysis.exports.tables import PLACE
from analysis.records import Participant
from jobs.progress import Progress
from studies.models import Event, RunStep
from studies.models.event import milliseconds

COLUMNS = (
    *PLACE,
    Column("step", "The step’s position in the run", "number"),
    Column("step_kind", "The kind of step. Only “search” is measured, never “practice”"),
    Column("kind", "The kind of event"),
    Column("ms", "Milliseconds since consent", "number"),
    Column("paper", "The paper’s id"),
    Column("rank", "The paper’s rank on the page", "number"),
    Column("value", "A duration or count, depending on the kind", "number"),
    Column("at", "Milliseconds since 1970, on the server’s clock", "number", is_private=True),
    Column("page", "Names the page that the event concerns", is_private=True),
    Column("text", "A query, a tick or a name, depending on the kind", is_private=True),
    Column("stream", "Names one page load in one tab", is_private=True),
    Column("number", "The event’s place in its stream", "number", is_private=True),
    Column("data", "The page as it was served, as an object", is_private=True),
)
_PUBLIC = ("paper", "rank", "value")
_PRIVATE = ("at", "page", "text", "stream", "number")

_encode = json.JSONEncoder(separators=(",", ":")).encode


def event_chunks(
    dataset: Dataset, progress: Progress, fresh_ids: Mapping[str, str] | None = None
) -> Iterator[bytes]:
    """With `fresh_ids`, only those participants, in that order, and nothing private."""
    people = {person.label: person for person in dataset.participants}
    names = {label: label for label in people} if fresh_ids is None else fresh_ids
    for done, (label, name) in enumerate(names.items()):
        progress("Writing the events", done, len(names))
        for record in people[label].records:
            lines = _lines(people[label], name, record.step, is_public=fresh_ids is not None)
            yield "".join(lines).encode()


def _lines(person: Participant, name: str, step: RunStep, is_public: bool) -> Iterator[str]:
    """Keys with no value are left out. A page's JSON is copied through without being parsed."""
    context = {
        "participant": name,
        "mode": person.run.mode,
        "system": step.system,
        "task": step.task,
        "period": step.period,
        "step": step.position,
        "step_kind": step.kind,
    }
    opening = _encode({key: value for key, value in context.items() if value})[:-1]

    start = milliseconds(person.run.consented_at) if person.run.consented_at else 0
    fields = _PUBLIC if is_public else _PUBLIC + _PRIVATE
    events = Event.objects.filter(step=step).order_by("at", "pk")
    for kind, at, page, *values in events.values_list(
        "kind", "at", Cast("data", TextField()), *fields
    ).iterator():
        own = {key: v for key, v in zip(fields, values, strict=True) if v is not None and v != ""}
        served = f',"data":{page}' if page and not is_public else ""
        yield f"{opening},{_encode({'kind': kind, 'ms': at - start, **own})[1:-1]}{served}}}\n"
