"""Time that participants lose while the server, or their own connection, is down."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F

from studies.models import Heartbeat, Outage, Run, RunStep

HEARTBEAT_SECONDS = 3
SHORTEST_OUTAGE = timedelta(seconds=10)


def note_server_up(now: datetime) -> None:
    """Record any silence since the last heartbeat as an outage."""
    with transaction.atomic():
        beat, _ = Heartbeat.objects.select_for_update().get_or_create(pk=1, defaults={"at": now})
        if now - beat.at >= SHORTEST_OUTAGE:
            _record(beat.at, now)
        beat.at = max(beat.at, now)
        beat.save()


def note_offline(step: RunStep, start: datetime, end: datetime) -> None:
    """Add the time that a browser spent offline, less what outages already account for."""
    outages = Outage.objects.filter(ended_at__gt=start, started_at__lt=end)
    counted = sum(_on_clock(step, max(o.started_at, start), min(o.ended_at, end)) for o in outages)
    _add_lost(step, _on_clock(step, start, end) - counted)


def _record(start: datetime, end: datetime) -> None:
    runs = Run.objects.filter(mode__in=["live", "pilot"], status__in=["screening", "active"])
    if runs.filter(last_seen_at__gt=start - timedelta(days=1)).exists():
        Outage.objects.create(started_at=start, ended_at=end)
        for step in RunStep.objects.filter(run__in=runs, ended_at=None, deadline__gt=start):
            _add_lost(step, _on_clock(step, start, end))


def _on_clock(step: RunStep, start: datetime, end: datetime) -> float:
    """The seconds between two moments for which the step's clock was running."""
    if step.started_at is None or step.deadline is None:
        return 0
    overlap = min(end, step.ended_at or step.deadline) - max(start, step.started_at)
    return max(0, overlap.total_seconds())


def _add_lost(step: RunStep, seconds: float) -> None:
    if seconds > 0:
        RunStep.objects.filter(pk=step.pk).update(lost_seconds=F("lost_seconds") + seconds)
