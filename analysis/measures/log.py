"""The measures that come from one search's events. Practice searches are never measured."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from analysis.measures.catalogue import IDLE_SECONDS
from analysis.records import StepRecord
from studies.models import Event
from studies.models.event import milliseconds

Kind = Event.Kind

# Plain strings, which compare much faster than the enumeration's members.
_VIEW, _QUERY, _TICK, _SAVE = Kind.VIEW.value, Kind.QUERY.value, Kind.TICK.value, Kind.SAVE.value
_OPENINGS = {Kind.OPEN_PAPER.value, Kind.UNFOLD.value}
_DEPARTURES = {Kind.HIDE.value, Kind.LEAVE.value}
# These can be logged while the participant does nothing, or is elsewhere.
_PASSIVE = {
    kind.value
    for kind in (Kind.VIEW, Kind.HOVER, Kind.BLUR, Kind.OFFLINE, Kind.TIME_GRANTED, Kind.STEP_END)
}
_INTERACTIONS = (
    *(Kind.QUERY, Kind.TICK, Kind.OPEN_PAPER, Kind.OPEN_AUTHOR),
    *(Kind.BROWSE, Kind.SAVE, Kind.UNFOLD),
)


@dataclass(frozen=True)
class SearchLog:
    counts: Counter[str]
    queries: list[str]
    ticks: list[str]
    seen: set[str]
    opened: set[str]
    deepest: int | None
    seconds_to_save: float | None
    active_seconds: float
    has_browser_log: bool
    """False if the browser reported nothing, or some of what it reported is known to be lost."""

    @property
    def interactions(self) -> int:
        return sum(self.counts[kind] for kind in _INTERACTIONS)


def read_log(record: StepRecord, has_lost_events: bool) -> SearchLog:
    """Summarise a search that has ended, holding only its own events in memory."""
    step = record.step
    assert step.ended_at is not None
    start, end = milliseconds(step.started_at or step.ended_at), milliseconds(step.ended_at)
    events = Event.objects.filter(step=step).values_list("kind", "at", "paper", "rank", "text")

    columns: dict[str, list[tuple]] = {}
    for event in events:
        columns.setdefault(event[0], []).append(event)

    def column(position: int, *kinds: str) -> list:
        return [event[position] for kind in kinds for event in columns.get(kind, ())]

    opened = set(column(2, *_OPENINGS)) - {""}
    saves = column(1, _SAVE)
    actions = [event[1::-1] for kind in columns.keys() - _PASSIVE for event in columns[kind]]
    return SearchLog(
        counts=Counter({kind: len(found) for kind, found in columns.items()}),
        queries=column(4, _QUERY),
        ticks=column(4, _TICK),
        seen={*column(2, _VIEW, _SAVE), *opened} - {""},
        opened=opened,
        deepest=max(filter(None, column(3, _VIEW, *_OPENINGS)), default=None),
        seconds_to_save=max(0, min(saves) - start) / 1000 if saves else None,
        active_seconds=active_seconds(actions, start, end),
        has_browser_log=Kind.ENTER in columns and not has_lost_events,
    )


def active_seconds(actions: Sequence[tuple[int, str]], start: int, end: int) -> float:
    """`actions` are times in milliseconds, each with the event's kind."""
    inside = sorted(action for action in actions if start <= action[0] <= end)
    longest = IDLE_SECONDS * 1000
    spans = (
        min(following - at, longest)
        for (at, kind), (following, _) in pairwise([(start, ""), *inside, (end, "")])
        if kind not in _DEPARTURES
    )
    return sum(spans) / 1000


def log_measures(
    log: SearchLog, saved: Sequence[str], main_topic: Callable[[str], int | None]
) -> dict[str, float | None]:
    topics = {main_topic(paper) for paper in {*log.opened, *saved}} - {None}
    from_browser: dict[str, float | None] = {
        "papers_seen": len(log.seen),
        "papers_opened": len(log.opened),
        "active_time": log.active_seconds,
        "depth": log.deepest,
        "topics_covered": len(topics),
    }
    return {
        "queries": log.counts[Kind.QUERY],
        "feedback_rounds": log.counts[Kind.FEEDBACK],
        "papers_saved": len(saved),
        "time_to_first_save": log.seconds_to_save,
        **(from_browser if log.has_browser_log else {}),
    }
