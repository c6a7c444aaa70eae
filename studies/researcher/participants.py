"""What researchers note about a run: its interview, and whether it has been paid."""

from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from jobs.errors import UserError
from studies import audit
from studies.access import ANALYSTS, OWNERS, Visitor, require
from studies.database.locks import locked_run
from studies.models import Run, RunStep, Study
from studies.researcher.drafts import digest
from studies.runs import oversight

NO_DATA = (Run.Status.WITHDRAWN, Run.Status.NO_CONSENT)


def run_labelled(study: Study, label: str) -> Run:
    """The run that `Run.label` names."""
    modes = {letter: mode for mode, letter in Run.LETTERS.items()}
    runs = study.runs.select_related("version")
    if run := runs.filter(mode=modes.get(label[0], ""), number=int(label[1:])).first():
        return run
    raise Http404


def save_interview(run: Run, user: Visitor, text: str, basis: str) -> None:
    """`basis` is the `digest` of the notes that the writer started from."""
    require(user, run.study, ANALYSTS)
    with locked_run(run):
        run.refresh_from_db(fields=["interview"])
        if run.status in NO_DATA:
            raise UserError(f"Nothing may be stored about {run.label}.")
        if text == run.interview:
            return
        if digest(run.interview) != basis:
            raise UserError(
                "Not saved: someone else changed these notes while you were writing. Theirs are "
                "shown above yours. Bring in what should stay, and save again."
            )
        run.interview = text
        run.save(update_fields=["interview"])
        audit.record(run.study, user, "run.interview", run=run)


def grant_once(step: RunStep, user: Visitor, seconds: int, granted_before: int) -> None:
    """Grant time, unless a second click or a colleague has added some since the page was read."""
    with locked_run(step.run):
        step.refresh_from_db(fields=["granted_seconds"])
        if round(step.granted_seconds) != granted_before:
            raise UserError("Time has just been granted for this step, so this added no more.")
        oversight.grant_time(step, user, seconds)


def payable_runs(study: Study) -> QuerySet[Run]:
    """Real people in any cohort, pilots included, about whom something is held."""
    runs = study.runs.filter(mode__in=[Run.Mode.LIVE, Run.Mode.PILOT]).exclude(status__in=NO_DATA)
    return runs.order_by("mode", "number").defer("consent_text", "interview")


def payment_rows(study: Study) -> Iterator[list[object]]:
    yield ["participant", "mode", "channel", "recruitment_id", "outcome", "minutes", "paid"]
    for run in payable_runs(study):
        minutes = None if run.minutes is None else round(run.minutes, 1)
        paid = run.paid_at.date().isoformat() if run.paid_at else None
        yield [run.label, run.mode, run.channel, run.recruitment_id, run.status, minutes, paid]


@transaction.atomic
def mark_paid(study: Study, user: Visitor, run_ids: Iterable[int], *, paid: bool) -> int:
    """Returns how many runs this changed."""
    require(user, study, OWNERS)
    runs = payable_runs(study).filter(pk__in=run_ids, paid_at__isnull=paid)
    count = runs.update(paid_at=timezone.now() if paid else None)
    if count:
        audit.record(study, user, "payment.mark" if paid else "payment.unmark", count=count)
    return count
