"""Really erasing what is held about people: rows, cached files, and the database's own log."""

import shutil
import threading

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, ManyToOneRel

from jobs.errors import UserError
from studies import audit
from studies.access import OWNERS, Visitor, require
from studies.database.locks import locked_run, locked_study
from studies.models import Run, Study

# `key` is random. It lets the participant's browser show that the run was withdrawn.
_KEPT = ("id", "study_id", "version_id", "cohort", "mode", "number", "sequence", "key")

_log_holds_erased_data = threading.Event()


def run_with_code(code: str) -> Run | None:
    """The run of a withdrawal code, in whatever case and grouping it was typed."""
    plain = "".join(letter for letter in code.upper() if letter.isascii() and letter.isalnum())
    return Run.objects.filter(withdrawal_code=plain).first() if plain else None


def withdraw(run: Run, user: Visitor | None = None) -> None:
    """Erase a run, leaving its sequence, its outcome and the hash of its recruitment id.

    `user` is an owner who acts on a participant's request; None is the participant.
    """
    study = run.study
    require(user, study, OWNERS)
    with locked_run(run):
        if run.status == Run.Status.WITHDRAWN:
            return

        _delete_dependants(run)
        study.audit_entries.filter(participant=run.label).update(detail={})
        study.personal_links.filter(recruitment_hash=run.recruitment_hash).update(recruitment_id="")

        kept = {name: getattr(run, name) for name in (*_KEPT, "recruitment_hash")}
        Run(status=Run.Status.WITHDRAWN, **kept).save(force_update=True)
        audit.record(study, user, "run.withdraw", run=run)
        if run.mode != Run.Mode.PREVIEW:
            _erased_from(study)
    run.refresh_from_db()


def purge_recruitment_ids(study: Study, user: Visitor | None, *, only_paid: bool = False) -> int:
    """Erase the recruitment ids of those who are no longer taking part. Returns how many.

    Once the study is closed that is everyone, unused invitations included. The hashes stay, so
    that nobody can take part twice.
    """
    require(user, study, OWNERS)
    with transaction.atomic():
        runs = study.runs.exclude(recruitment_id="")
        if study.state != Study.State.CLOSED:
            runs = runs.exclude(status__in=[Run.Status.SCREENING, Run.Status.ACTIVE])
        if only_paid:
            runs = runs.exclude(paid_at=None)

        links = study.personal_links
        links.filter(recruitment_hash__in=runs.values("recruitment_hash")).update(recruitment_id="")
        if study.state == Study.State.CLOSED:
            unused = links.exclude(recruitment_hash__in=study.runs.values("recruitment_hash"))
            unused.update(recruitment_id="")

        count = runs.update(recruitment_id="", recruitment_detail={})
        audit.record(study, user, "study.purge_ids", count=count)
        _erased_from(study)
    return count


def delete_simulated_runs(study: Study, user: Visitor | None) -> None:
    require(user, study, OWNERS)
    with locked_study(study):
        runs = study.runs.filter(mode=Run.Mode.SIMULATED)
        audit.record(study, user, "simulation.delete", count=runs.count())
        runs.delete()
        _erased_from(study)


def delete_study(study: Study, user: Visitor | None) -> None:
    """Delete a study with all its data. Its audit entries remain, without their details."""
    require(user, study, OWNERS)
    folder = study.cache_folder.parent
    with locked_study(study):
        if study.state == Study.State.OPEN:
            raise UserError("Close this study before deleting it.")
        study.audit_entries.exclude(participant="").update(detail={})
        audit.record(study, user, "study.delete", runs=study.runs.count())
        study.delete()
        transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
        transaction.on_commit(_empty_write_ahead_log, robust=True)


def sweep_cached_files() -> None:
    """Remove the files built before an erasure, including any that were being written then."""
    folders = list(settings.HOME.glob("studies/*/cache-*"))
    if folders:
        current = {study.cache_folder for study in Study.objects.only("erasures")}
        for folder in set(folders) - current:
            shutil.rmtree(folder, ignore_errors=True)


def finish_erasures() -> None:
    """Remove what an erasure could not: late files, and a log that a reader was holding."""
    sweep_cached_files()
    if _log_holds_erased_data.is_set():
        _empty_write_ahead_log()


def _delete_dependants(run: Run) -> None:
    """Whatever refers to a run is about that person, whichever part of the program added it."""
    for relation in Run._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows = relation.field.model._base_manager
            rows.filter(**{relation.field.name: run}).delete()


def _erased_from(study: Study) -> None:
    Study.objects.filter(pk=study.pk).update(erasures=F("erasures") + 1)
    study.refresh_from_db(fields=["erasures"])
    transaction.on_commit(sweep_cached_files)
    transaction.on_commit(_empty_write_ahead_log, robust=True)


def _empty_write_ahead_log() -> None:
    """SQLite's log keeps old copies of pages. A long reader must not hold up everyone's writes."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 100")
        _log_holds_erased_data.clear()
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if is_busy:
                _log_holds_erased_data.set()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {int(patience)}")
