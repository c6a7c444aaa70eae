"""How far people have come, and who is taking part just now."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Q

from studies.models import Run, RunStep
from studies.researcher.scope import Scope
from studies.runs.oversight import can_grant_time

Status = Run.Status


@dataclass(frozen=True)
class Funnel:
    stages: list[tuple[str, int]]
    losses: list[tuple[str, int]]
    counted: int
    """Completed runs that count towards the target."""
    active: int


def funnel(scope: Scope) -> Funnel:
    """Withdrawn runs are counted only as a loss, since how far they came has been erased."""
    runs = scope.runs.order_by()
    statuses = Counter(dict(runs.values_list("status").annotate(Count("pk"))))
    present = runs.exclude(status__in=[Status.WITHDRAWN, Status.NO_CONSENT])
    counts = present.aggregate(
        consented=Count("pk"),
        placed=Count("sequence"),
        excluded=Count("excluded_at"),
        spare=Count("pk", filter=Q(surplus=True)),
        counted=Count("pk", filter=Q(holds_place=True, status=Status.COMPLETED)),
    )
    searches = RunStep.objects.filter(run__in=runs, kind="search").exclude(ended_at=None)
    searched = dict(searches.order_by().values_list("period").annotate(Count("pk")))
    definition = scope.version.definition

    stages = [("Consented", counts["consented"])]
    if definition.screening:
        stages.append(("Passed screening", counts["placed"] + statuses[Status.FULL]))
    stages.append(("Got a place", counts["placed"]))
    periods = range(1, len(definition.tasks) + 1)
    stages += [(f"Finished search {period}", searched.get(period, 0)) for period in periods]
    stages.append(("Completed", statuses[Status.COMPLETED]))

    losses = [
        ("Declined", statuses[Status.NO_CONSENT]),
        ("Screened out", statuses[Status.SCREENED_OUT]),
        ("Found it full", statuses[Status.FULL]),
        ("Went idle", statuses[Status.IDLE]),
        ("Withdrew", statuses[Status.WITHDRAWN]),
        ("Excluded", counts["excluded"]),
        ("Surplus", counts["spare"]),
    ]
    active = statuses[Status.ACTIVE]
    return Funnel(stages, [loss for loss in losses if loss[1]], counts["counted"], active)


def current_steps(scope: Scope, now: datetime) -> list[tuple[RunStep, float | None]]:
    """The step that each person under way is at, and the seconds that it has left."""
    recently = now - timedelta(minutes=scope.version.definition.recruitment.idle_minutes)
    screening = Q(status=Status.SCREENING, last_seen_at__gt=recently)
    runs = scope.runs.filter(Q(status=Status.ACTIVE) | screening)
    steps = RunStep.objects.filter(run__in=runs, position=F("run__position")).select_related("run")
    return [(step, step.seconds_left(now)) for step in steps.order_by("run__number")]


def owed_time(scope: Scope) -> list[RunStep]:
    """The steps that lost time which has not been granted back, and still can be."""
    steps = RunStep.objects.filter(
        run__in=scope.runs.filter(status__in=Run.UNDER_WAY),
        lost_seconds__gte=F("granted_seconds") + 1,
    )
    return list(filter(can_grant_time, steps.select_related("run").order_by("run__number")))
