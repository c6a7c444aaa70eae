"""Sending simulated participants through a study until enough have completed it."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from jobs.errors import UserError
from jobs.progress import Progress, silent
from studies import audit
from studies.access import ANALYSTS, Visitor, require
from studies.assignment import free_idle_places
from studies.models import Run, Study, Version
from studies.simulation.participant import Participant
from studies.versions import freeze, freezing

MAX_PARTICIPANTS = 5_000
MAX_DROP_OUT = 0.9
_MAX_SCREENED_OUT_IN_A_ROW = 50
_BETWEEN_ARRIVALS = timedelta(minutes=10)


@dataclass(frozen=True)
class Simulation:
    version: Version
    started: int
    """New runs, however they ended."""
    completed: int
    """Simulated runs that now count in this cohort, earlier ones included."""


@contextmanager
def _without_waiting_for_the_disk() -> Iterator[None]:
    """A power cut may lose the last simulated commits, but harms nothing else in WAL mode."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return

    with connection.cursor() as cursor:
        (before,) = cursor.execute("PRAGMA synchronous").fetchone()
        cursor.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA synchronous = {int(before)}")


@_without_waiting_for_the_disk()
def simulate(
    study: Study,
    participants: int,
    *,
    drop_out: float = 0,
    seed: int = 1,
    user: Visitor | None = None,
    progress: Progress = silent,
) -> Simulation:
    """Simulate the draft as it stands until `participants` have completed it."""
    require(user, study, ANALYSTS)
    if not 1 <= participants <= MAX_PARTICIPANTS:
        raise UserError(f"Simulate between 1 and {MAX_PARTICIPANTS:,} participants.")
    if not 0 <= drop_out <= MAX_DROP_OUT:
        raise UserError(f"The drop-out rate is a fraction from 0 to {MAX_DROP_OUT}, such as 0.3.")

    with freezing(study):
        version = freeze(study)
        audit.record(study, user, "study.simulate", participants=participants, seed=seed)

    runs = study.runs.filter(mode=Run.Mode.SIMULATED, cohort=version.cohort)
    counted = runs.filter(status=Run.Status.COMPLETED, holds_place=True)
    earlier, started, screened_out = runs.count(), 0, 0
    first_arrival = timezone.now() - timedelta(hours=3) - participants * _BETWEEN_ARRIVALS

    while True:
        # They come one at a time, so whoever is still active has left for good.
        free_idle_places(timezone.now() + timedelta(days=365), modes=(Run.Mode.SIMULATED,))
        completed = counted.count()
        progress("Simulating participants", min(completed, participants), participants)
        if completed >= participants:
            return Simulation(version, started, completed)

        chance = random.Random(f"{seed}:{earlier + started}")
        arrival = first_arrival + completed * _BETWEEN_ARRIVALS
        run = Participant(version, chance, arrival).take_part(drops_out=chance.random() < drop_out)
        started += 1
        screened_out = screened_out + 1 if run.status == Run.Status.SCREENED_OUT else 0
        if screened_out >= _MAX_SCREENED_OUT_IN_A_ROW:
            raise UserError("No answers pass this study's screening rules. Check the rules.")
