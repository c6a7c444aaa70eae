import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from jobs.errors import UserError
from studies import erasure, heartbeat, lifecycle
from studies.log.batches import Batch, receive
from studies.models import AuditEntry, Run, Study
from studies.runs import enrolment, oversight
from tests.fixtures.studies import advance, complete_run, start_run

SECRET = "zebrafinch"


def everything_stored():
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def run_full_of_secrets(study, researcher):
    (link,) = oversight.create_personal_links(study, researcher, [f"{SECRET}@example.org"])
    arrival = enrolment.Arrival("invitation", link.recruitment_id, link.recruitment_hash)
    run = enrolment.consent(study.live_version, "live", arrival, timezone.now())

    step = advance(run, "search")
    batch = Batch(
        position=step.position,
        stream="tab",
        sent=0,
        events=[{"number": 1, "kind": "view", "time": 0, "paper": SECRET}],
        drafts=[{"item": "notes", "text": SECRET * 900, "revision": 1}],
    )
    receive(run, batch, timezone.now())
    advance(run, answer=lambda step: {"name-three": SECRET})
    oversight.exclude(run, researcher, f"Told us about the {SECRET}.")
    Run.objects.filter(pk=run.pk).update(interview=SECRET)

    study.cache_folder.mkdir(parents=True, exist_ok=True)
    (study.cache_folder / "report.html").write_text(SECRET)
    return run


@pytest.mark.django_db(transaction=True)
def test_withdrawal_leaves_nothing_in_any_table_or_file(study, researcher):
    other = complete_run(study)
    run = run_full_of_secrets(study, researcher)
    sequence, digest, cache = run.sequence, run.recruitment_hash, study.cache_folder
    assert SECRET in everything_stored()

    erasure.withdraw(erasure.run_with_code(f" {run.withdrawal_code.lower()} "))

    assert SECRET not in everything_stored()
    assert not cache.exists()
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        files = list(database.parent.glob(f"{database.name}*"))
        assert files
        assert [file for file in files if SECRET.encode() in file.read_bytes()] == []

    left = {name: value for name, value in Run.objects.values().get(pk=run.pk).items() if value}
    assert set(left) - {"id", "study_id", "version_id", "cohort", "mode", "number", "key"} == {
        "status",
        "sequence",
        "recruitment_hash",
        "position",
    }
    assert (left["sequence"], left["recruitment_hash"], left["position"]) == (sequence, digest, 1)
    assert study.audit_entries.filter(action="run.withdraw", participant=run.label).exists()
    assert other.steps.count() == 14


@pytest.mark.django_db(transaction=True)
def test_the_heartbeat_empties_a_log_that_a_reader_was_holding(study, researcher):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite's log can be emptied")
    run, database = run_full_of_secrets(study, researcher), connection.settings_dict["NAME"]
    with closing(sqlite3.connect(database)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM studies_run").fetchall()
        erasure.withdraw(run)
        assert SECRET.encode() in Path(f"{database}-wal").read_bytes()

    heartbeat.beat()
    assert SECRET.encode() not in Path(f"{database}-wal").read_bytes()


def test_a_file_written_during_an_erasure_is_swept_away(study):
    stale = study.cache_folder
    erasure.withdraw(start_run(study))
    for folder in (stale, study.cache_folder):
        folder.mkdir(parents=True, exist_ok=True)

    erasure.sweep_cached_files()
    assert (stale.exists(), study.cache_folder.exists()) == (False, True)


def test_a_tab_left_open_cannot_add_to_a_withdrawn_run(study):
    step = advance(start_run(study), "search")
    erasure.withdraw(Run.objects.get())
    draft = {"item": "notes", "text": SECRET, "revision": 1}
    receive(
        step.run, Batch(position=step.position, stream="s", sent=0, drafts=[draft]), timezone.now()
    )
    assert advance(step.run) is None
    assert SECRET not in everything_stored()


def test_purged_ids_are_gone_but_still_cannot_take_part_twice(study, researcher):
    done, busy = complete_run(study, person=SECRET), start_run(study, person="busy")
    assert erasure.purge_recruitment_ids(study, researcher) == 1

    assert SECRET not in everything_stored()
    assert Run.objects.get(pk=busy.pk).recruitment_id == "busy"
    assert start_run(study, person=SECRET.upper()) == done


def test_deleting_a_study_stays_on_record(study, researcher):
    run_full_of_secrets(study, researcher)
    with pytest.raises(UserError, match="Close"):
        erasure.delete_study(study, researcher)

    lifecycle.close_study(study, researcher)
    erasure.delete_study(study, researcher)
    assert not Study.objects.exists()
    assert SECRET not in everything_stored()
    assert AuditEntry.objects.get(action="study.delete", study_slug="example").detail == {"runs": 1}
