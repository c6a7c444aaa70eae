import errno
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from jobs import queue
from jobs.attempt import Attempt, Stopped
from jobs.errors import UserError
from jobs.models import Job
from jobs.task import job_task
from jobs.worker import run_pending
from tests.fixtures.people import signed_in

FAILURES = {
    "user": UserError("Line 3 has no title."),
    "disk": OSError(errno.ENOSPC, "No space left on device"),
    "bug": KeyError("a private detail"),
    "database": OperationalError("server closed the connection"),
}


@job_task("test.count")
def count(job, up_to):
    (job.folder / "checkpoint").write_text("begun")
    for number in range(up_to):
        job.progress(f"Counting {number}", number, up_to)
    with job.publishing():
        return f"/counted/{up_to}"


@job_task("test.fail")
def fail(job, cause):
    raise FAILURES[cause]


@pytest.fixture
def job(researcher):
    return queue.enqueue("test.count", "Count <b>", researcher, up_to=3)


def outlive_lease(job):
    Job.objects.filter(pk=job.pk).update(lease_until=timezone.now() - timedelta(seconds=1))
    queue.recover()
    job.refresh_from_db()


def test_a_finished_job_leads_to_its_result_and_leaves_no_files(job, researcher_client):
    waiting = researcher_client.get(job.get_absolute_url()).text
    assert "Waiting" in waiting
    assert "Count &lt;b&gt;" in waiting

    run_pending()

    assert researcher_client.get(job.get_absolute_url()).url == "/counted/3"
    assert not job.folder.exists()


@pytest.mark.parametrize(
    ("cause", "shown"),
    [("user", "Line 3 has no title."), ("disk", "The disk is full."), ("bug", "KeyError")],
)
def test_a_failure_is_readable(researcher, researcher_client, cause, shown):
    job = queue.enqueue("test.fail", "Fail", researcher, cause=cause)
    run_pending()

    page = researcher_client.get(job.get_absolute_url()).text
    assert shown in page
    assert "a private detail" not in page


def test_a_job_that_loses_the_database_is_tried_again(researcher):
    job = queue.enqueue("test.fail", "Fail", researcher, cause="database")
    run_pending()
    outlive_lease(job)
    assert job.status == "queued"


def test_a_job_is_claimed_once_and_kept_while_its_lease_lasts(job):
    assert Attempt.claim(job.pk)
    queue.recover()
    assert Attempt.claim(job.pk) is None


def test_only_the_current_attempt_publishes_and_it_inherits_the_checkpoints(job):
    stale = Attempt.claim(job.pk)
    (stale.folder / "checkpoint").write_text("half way")
    outlive_lease(job)
    current = Attempt.claim(job.pk)

    with pytest.raises(Stopped), stale.publishing():
        pass
    stale.end(Job.Status.FAILED)

    assert (current.folder / "checkpoint").read_text() == "half way"
    with current.publishing():
        pass
    job.refresh_from_db()
    assert (job.status, job.published) == ("running", True)


def test_a_job_that_died_after_publishing_is_not_run_again(job):
    with Attempt.claim(job.pk).publishing():
        pass
    outlive_lease(job)
    assert job.status == "done"


def test_a_job_that_keeps_killing_its_worker_fails(job):
    for _ in range(queue.MAX_ATTEMPTS):
        assert Attempt.claim(job.pk)
        outlive_lease(job)
    assert job.status == "failed"


def test_cancelling_stops_a_running_job_at_its_next_report(job, researcher_client):
    attempt = Attempt.claim(job.pk)
    researcher_client.post(f"{job.get_absolute_url()}cancel/")

    with pytest.raises(Stopped):
        attempt.progress("Counting", 1, 3)
    assert "Cancelled" in researcher_client.get(job.get_absolute_url()).text


def test_time_left_counts_only_this_attempts_work(job, monkeypatch):
    attempt = Attempt.claim(job.pk)
    for now, done in [(100.0, 600), (110.0, 700)]:
        monkeypatch.setattr("jobs.attempt.time.monotonic", lambda now=now: now)
        attempt.progress("Sampling", done, 1000)

    job.refresh_from_db()
    assert job.time_left == "about 30 s left"


def test_jobs_are_private(job, django_user_model):
    other = signed_in(django_user_model.objects.create_user("olga", is_staff=True))

    assert other.get(job.get_absolute_url()).status_code == 404
    assert other.post(f"{job.get_absolute_url()}cancel/").status_code == 404
    assert "Count" not in other.get("/jobs/").text
