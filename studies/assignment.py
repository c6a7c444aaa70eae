"""Places: who gets which sequence, when a place is freed, and who is surplus.

Places are counted within one study, cohort and mode. Only live runs have a target.
"""

import random
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, QuerySet

from studies.database.locks import locked_study
from studies.definition.schema import Recruitment
from studies.designs import Sequence, sequences
from studies.models import Outage, Run, Study, Version

Status = Run.Status


def emptiest(held: dict[int, int], seed: str) -> int:
    """The sequence with the fewest places held; a seeded draw breaks ties."""
    fewest = min(held.values())
    return random.Random(seed).choice([number for number in sorted(held) if held[number] == fewest])


def fits(held: dict[int, int], sequence: int, target: int) -> bool:
    """Whether `sequence` can take one more and the counts still end at most one apart."""
    share, extras = divmod(target, len(held))
    if sum(held.values()) >= target or held[sequence] > share:
        return False
    return held[sequence] < share or sum(count > share for count in held.values()) < extras


def assign(run: Run, now: datetime) -> bool:
    """Give a locked run the emptiest sequence, if a place is free."""
    with locked_study(run.study):
        recruitment = _recruitment(run.study, run.version, run.mode)
        _free_idle(_peers(run), recruitment, now)
        held = _held(_peers(run), run.version)
        if run.mode == Run.Mode.LIVE and (
            run.study.state == Study.State.CLOSED or sum(held.values()) >= recruitment.target
        ):
            return False

        draws = _peers(run).exclude(sequence=None).count()
        run.sequence = emptiest(held, f"{run.definition.seed}:{run.mode}:{run.cohort}:{draws}")
        run.status, run.holds_place, run.last_seen_at = Status.ACTIVE, not run.excluded_at, now
        run.save(update_fields=["sequence", "status", "holds_place", "last_seen_at"])
    return True


def reclaim(run: Run) -> None:
    """Give a locked run its place back or, if that has been refilled, mark it as surplus."""
    if run.excluded_at or run.surplus or run.sequence is None or run.mode == Run.Mode.PREVIEW:
        return

    with locked_study(run.study):
        target = _recruitment(run.study, run.version, run.mode).target
        too_late = run.study.state == Study.State.CLOSED and run.status != Status.COMPLETED
        run.holds_place = run.mode != Run.Mode.LIVE or (
            not too_late and fits(_held(_peers(run), run.version), run.sequence, target)
        )
        run.surplus = not run.holds_place
        run.save(update_fields=["holds_place", "surplus"])


def has_room(version: Version, now: datetime) -> bool:
    """Whether a live participant who arrived now would find a place. Writes nothing."""
    recruitment = version.definition.recruitment
    holders = _runs(version, Run.Mode.LIVE).filter(holds_place=True)
    gone = {"status": Status.ACTIVE, "last_seen_at__lt": _idle_cutoff(recruitment, now)}
    return holders.exclude(**gone).count() < recruitment.target


def free_idle_places(now: datetime, modes: tuple[str, ...] = ("live", "pilot")) -> None:
    active = Run.objects.filter(status=Status.ACTIVE, mode__in=modes).order_by()
    for version_id, mode in list(active.values_list("version", "mode").distinct()):
        version = Version.objects.select_related("study__live_version").get(pk=version_id)
        recruitment = _recruitment(version.study, version, mode)
        _free_idle(active.filter(version=version, mode=mode), recruitment, now)


@dataclass(frozen=True)
class Fill:
    """How full a sequence is. `completed` and `active` count only runs that hold a place."""

    sequence: Sequence
    completed: int
    active: int
    surplus: int
    freed: int


def balance(version: Version, mode: str = Run.Mode.LIVE) -> list[Fill]:
    """Each sequence of the version's cohort."""
    counts: Counter[tuple[int | None, str]] = Counter()
    for number, status, holds_place, surplus in _runs(version, mode).values_list(
        "sequence", "status", "holds_place", "surplus"
    ):
        counts[number, status if holds_place else "surplus" if surplus else "freed"] += 1

    kinds = ("completed", "active", "surplus", "freed")
    return [
        Fill(sequence, *(counts[sequence.number, kind] for kind in kinds))
        for sequence in sequences(version.definition)
    ]


def _runs(version: Version, mode: str) -> QuerySet[Run]:
    return Run.objects.filter(study=version.study_id, cohort=version.cohort, mode=mode).order_by()


def _peers(run: Run) -> QuerySet[Run]:
    return _runs(run.version, run.mode)


def _held(runs: QuerySet[Run], version: Version) -> dict[int, int]:
    counts = dict(runs.filter(holds_place=True).values_list("sequence").annotate(Count("pk")))
    return {s.number: counts.get(s.number, 0) for s in sequences(version.definition)}


def _recruitment(study: Study, version: Version, mode: str) -> Recruitment:
    """The live version sets the target and the idle time for its whole cohort."""
    if mode == Run.Mode.LIVE and study.live_version_id != version.pk:
        live = study.live_version
        if live and live.cohort == version.cohort:
            return live.definition.recruitment
    return version.definition.recruitment


def _free_idle(runs: QuerySet[Run], recruitment: Recruitment, now: datetime) -> None:
    idle = runs.filter(status=Status.ACTIVE, last_seen_at__lt=_idle_cutoff(recruitment, now))
    if idle.exists():
        with transaction.atomic():
            # A run that is locked is being used, so it is not idle.
            unlocked = list(idle.select_for_update(skip_locked=True).values_list("pk", flat=True))
            Run.objects.filter(pk__in=unlocked).update(status=Status.IDLE, holds_place=False)


def _idle_cutoff(recruitment: Recruitment, now: datetime) -> datetime:
    """Nobody is idle while the server is down."""
    cutoff = now - timedelta(minutes=recruitment.idle_minutes)
    for outage in Outage.objects.filter(started_at__lt=now)[:200]:
        if outage.ended_at <= cutoff:
            break
        cutoff -= outage.ended_at - outage.started_at
    return cutoff
