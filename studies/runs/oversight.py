"""What researchers do to runs: exclude them, give time back, and invite people in person."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from jobs.errors import UserError
from studies import assignment, audit
from studies.access import ANALYSTS, OWNERS, Visitor, require
from studies.database.locks import locked_run, locked_study
from studies.models import Event, PersonalLink, Run, RunStep, Study
from studies.models.event import milliseconds
from studies.runs.enrolment import hash_recruitment_id

MAX_REASON_LENGTH = 2_000
MAX_GRANT_SECONDS = 3_600
MAX_LINKS_AT_ONCE = 10_000
MAX_ID_LENGTH = 200


def exclude(run: Run, user: Visitor | None, reason: str) -> None:
    """Leave a run out of the main analysis and free its place. It may still finish and be paid."""
    require(user, run.study, ANALYSTS)
    reason = reason.strip()
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise UserError(f"Give a reason, in at most {MAX_REASON_LENGTH:,} characters.")

    with locked_run(run):
        if run.status in (Run.Status.WITHDRAWN, Run.Status.NO_CONSENT):
            raise UserError(f"{run.label} has no data to exclude.")
        if run.excluded_at is None:
            run.excluded_at, run.exclusion_reason, run.holds_place = timezone.now(), reason, False
            run.save(update_fields=["excluded_at", "exclusion_reason", "holds_place"])
            audit.record(run.study, user, "run.exclude", run=run, reason=reason)


def include(run: Run, user: Visitor | None) -> None:
    """Undo an exclusion. If the run's place has been refilled since, it becomes surplus."""
    require(user, run.study, ANALYSTS)
    with locked_run(run):
        if run.excluded_at is not None:
            run.excluded_at, run.exclusion_reason = None, ""
            run.save(update_fields=["excluded_at", "exclusion_reason"])
            if run.status in (Run.Status.ACTIVE, Run.Status.COMPLETED):
                assignment.reclaim(run)
            audit.record(run.study, user, "run.include", run=run)


def can_grant_time(step: RunStep) -> bool:
    """True for the current timed step, and for one that has just run out of time."""
    run = step.run
    if not run.is_under_way or step.seconds is None or step.started_at is None:
        return False
    if step.position == run.position:
        return True
    return step.position == run.position - 1 and step.timed_out and step.period is not None


def grant_time(
    step: RunStep, user: Visitor | None, seconds: float, now: datetime | None = None
) -> None:
    """Add time to a step. One that has run out reopens when the participant is next there."""
    run, now = step.run, now or timezone.now()
    require(user, run.study, OWNERS)
    if not 0 < seconds <= MAX_GRANT_SECONDS:
        raise UserError(f"Grant between a second and {MAX_GRANT_SECONDS // 60} minutes at a time.")

    with locked_run(run):
        step = run.steps.filter(pk=step.pk).first() or step
        if not can_grant_time(step):
            raise UserError("The participant has moved too far on for this step to be reopened.")

        if step.position < run.position:
            _step_back(run, now)
        left = 0 if step.ended_at else step.seconds_left(now) or 0
        if step.deadline and left:
            step.deadline += timedelta(seconds=seconds)
        else:
            step.seconds, step.deadline = left + seconds, None
        step.ended_at, step.timed_out = None, False
        step.granted_seconds += seconds
        step.save(update_fields=["seconds", "deadline", "ended_at", "timed_out", "granted_seconds"])

        step.events.create(
            kind=Event.Kind.TIME_GRANTED, at=milliseconds(now), value=round(seconds * 1000)
        )
        audit.record(
            run.study, user, "run.grant_time", run=run, step=step.position, seconds=seconds
        )


def _step_back(run: Run, now: datetime) -> None:
    """Stop the current step's clock, keeping the time that it has left."""
    current = run.steps.get(position=run.position)
    current.seconds, current.deadline = current.seconds_left(now), None
    current.save(update_fields=["seconds", "deadline"])
    run.position -= 1
    run.save(update_fields=["position"])


def create_personal_links(
    study: Study, user: Visitor | None, recruitment_ids: Iterable[str]
) -> list[PersonalLink]:
    """A link for each name, address or number that has none yet. Returns the new ones."""
    require(user, study, OWNERS)
    names = [name for entry in recruitment_ids if (name := " ".join(entry.split()))]
    if len(names) > MAX_LINKS_AT_ONCE:
        raise UserError(f"Invite at most {MAX_LINKS_AT_ONCE:,} people at a time.")
    if any(len(name) > MAX_ID_LENGTH for name in names):
        raise UserError(f"Give one person a line, in at most {MAX_ID_LENGTH} characters.")

    by_hash = {hash_recruitment_id(study, "invitation", name): name for name in names}
    with locked_study(study):
        known = set(study.personal_links.values_list("recruitment_hash", flat=True))
        links = PersonalLink.objects.bulk_create(
            PersonalLink(study=study, recruitment_id=name, recruitment_hash=digest)
            for digest, name in by_hash.items()
            if digest not in known
        )
        audit.record(study, user, "study.invite_participants", count=len(links))
    return links
