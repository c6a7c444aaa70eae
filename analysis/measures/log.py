"""The measures that come from one search's events. Practice searches are never measured."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Count, F, Max, Min

from analysis.measures.catalogue import IDLE_SECONDS
from studies.models import Event, RunStep, Stream
from studies.models.event import milliseconds

Kind = Event.Kind

_OPENINGS = (Kind.OPEN_PAPER, Kind.UNFOLD)
_DEPARTURES = (Kind.HIDE, Kind.LEAVE)
# These can be logged while the participant does nothing, or is elsewhere.
_PASSIVE = (Kind.VIEW, Kind.HOVER, Kind.BLUR, Kind.OFFLINE, Kind.TIME_GRANTED, Kind.STEP_END)
_ACTIONS = [kind for kind in Kind if kind not in (*_PASSIVE, *_DEPARTURES)]
_INTERACTIONS = (*_OPENINGS, Kind.QUERY, Kind.TICK, Kind.OPEN_AUTHOR, Kind.BROWSE, Kind.SAVE)


@dataclass
class SearchLog:
    counts: dict[str, int] = field(default_factory=dict)
    queries: list[str] = field(default_factory=list)
    ticks: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)
    deepest: int = 0
    seconds_to_save: float | None = None
    active_seconds: float = 0
    has_lost_events: bool = False

    @property
    def has_interaction(self) -> bool:
        return any(kind in self.counts for kind in _INTERACTIONS)

    @property
    def has_browser_log(self) -> bool:
        return Kind.ENTER in self.counts and not self.has_lost_events


def read_logs(steps: Sequence[RunStep]) -> dict[int, SearchLog]:
    """Summarise some searches that have ended. The database does most of the counting."""
    logs = {step.pk: SearchLog() for step in steps}
    events = Event.objects.filter(step__in=logs)
    for step_id, kind, count in events.values_list("step", "kind").annotate(Count("pk")):
        logs[step_id].counts[kind] = count

    worded = events.filter(kind__in=(Kind.QUERY, Kind.TICK)).order_by("pk")
    for step_id, kind, text in worded.values_list("step", "kind", "text"):
        (logs[step_id].queries if kind == "query" else logs[step_id].ticks).append(text)

    broken = Stream.objects.filter(step__in=logs, received__lt=F("highest"))
    for step_id in broken.values_list("step", flat=True):
        logs[step_id].has_lost_events = True

    _add_papers(logs)
    _add_times(logs, steps)
    return logs


def _add_papers(logs: dict[int, SearchLog]) -> None:
    events = Event.objects.filter(step__in=logs, kind__in=(Kind.VIEW, Kind.SAVE, *_OPENINGS))
    papers = events.exclude(paper="").values_list("step", "kind", "paper").annotate(Max("rank"))
    for step_id, kind, paper, rank in papers:
        log = logs[step_id]
        log.seen.add(paper)
        log.deepest = max(log.deepest, rank or 0)
        if kind in _OPENINGS:
            log.opened.add(paper)


def _add_times(logs: dict[int, SearchLog], steps: Sequence[RunStep]) -> None:
    events = Event.objects.filter(step__in=logs)
    first_saves = dict(events.filter(kind=Kind.SAVE).values_list("step").annotate(Min("at")))
    actions: dict[int, list[int]] = defaultdict(list)
    departures: dict[int, list[int]] = defaultdict(list)
    for times, kinds in ((actions, _ACTIONS), (departures, _DEPARTURES)):
        for step_id, at in events.filter(kind__in=kinds).values_list("step", "at"):
            times[step_id].append(at)

    for step in steps:
        assert step.ended_at is not None
        start, end = milliseconds(step.started_at or step.ended_at), milliseconds(step.ended_at)
        log = logs[step.pk]
        log.active_seconds = active_seconds(actions[step.pk], departures[step.pk], start, end)
        if step.pk in first_saves:
            log.seconds_to_save = max(0, first_saves[step.pk] - start) / 1000


def active_seconds(actions: list[int], departures: list[int], start: int, end: int) -> float:
    """Times are in milliseconds. A departure comes before an action at the same moment."""
    times = np.array([*departures, start, *actions])
    order = np.argsort(times, kind="stable")
    order = order[(times[order] >= start) & (times[order] <= end)]
    pauses = np.minimum(np.diff(times[order], append=end), IDLE_SECONDS * 1000)
    return float(pauses[order >= len(departures)].sum() / 1000)


def log_measures(
    log: SearchLog, saved: Sequence[str], main_topic: Callable[[str], int | None]
) -> dict[str, float | None]:
    topics = {main_topic(paper) for paper in {*log.opened, *saved}} - {None}
    from_browser: dict[str, float | None] = {
        "papers_seen": len(log.seen),
        "papers_opened": len(log.opened),
        "active_time": log.active_seconds,
        "depth": log.deepest or None,
        "topics_covered": len(topics),
    }
    return {
        "queries": log.counts.get(Kind.QUERY, 0),
        "feedback_rounds": log.counts.get(Kind.FEEDBACK, 0),
        "papers_saved": len(saved),
        "time_to_first_save": log.seconds_to_save,
        **(from_browser if log.has_browser_log else {}),
    }
