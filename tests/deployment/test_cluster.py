"""Several web processes and Celery workers, on a real PostgreSQL and Redis."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from benchmarks.crowd import staff
from benchmarks.crowd.site import Server, Site
from tests.fixtures.installation import Installation, exported
from tests.fixtures.sample import SAMPLE_FILES
from tests.fixtures.services import eventually

pytestmark = pytest.mark.deployment
PEOPLE = 8


@pytest.fixture
def site(postgres, redis, tmp_path):
    database = postgres.new_database("berrypick")
    cluster = Installation(tmp_path / "home", DATABASE_URL=database, CELERY_BROKER_URL=redis.url)
    cluster("ingest", "sample", *SAMPLE_FILES)
    cluster("train", "sample", "--sweeps", 50)
    return Site(cluster, "sample", PEOPLE)


@pytest.fixture
def start_worker(site, redis):
    import redis as client

    def listening():
        clients = client.Redis.from_url(redis.url).client_list()
        return sum(each["cmd"] == "brpop" for each in clients)

    def start():
        before = listening()
        worker = site.installation.start("worker", "--jobs", 1)
        workers.callback(worker.wait)
        workers.callback(worker.kill)
        eventually(lambda: listening() > before)
        return worker

    with ExitStack() as workers:
        yield start


@pytest.fixture
def jobs(site):
    import psycopg

    def rows():
        with psycopg.connect(site.installation.env["DATABASE_URL"]) as database:
            return database.execute("SELECT status, attempt FROM jobs_job ORDER BY id").fetchall()

    return rows


def test_two_servers_share_a_study_through_a_database_crash(site, postgres, start_worker, tmp_path):
    start_worker()
    with (
        Server(site.installation) as first,
        Server(site.installation) as second,
        ThreadPoolExecutor() as pool,
    ):
        ports = [first.port, second.port]
        crowd = pool.submit(site.send_crowd, ports, PEOPLE, pause=0.1, patience=60)
        eventually(lambda: site.held.saves)

        postgres.crash()
        eventually(lambda: len(site.waits.retries) > PEOPLE)
        postgres.start()

        assert crowd.result() == []
        assert all("database is not answering" in trouble for trouble in site.waits.retries)
        assert site.discrepancies(PEOPLE) == []

        researcher = site.researcher(second.port, patience=10)
        report = staff.start_report(researcher, site.slug)
        assert staff.wait_for_job(researcher, report, threading.Event())

    site.installation("backup", tmp_path / "backup.zip")
    restored = Installation(tmp_path / "restored", DATABASE_URL=postgres.new_database("restored"))
    restored("restore", tmp_path / "backup.zip")
    assert exported(restored, site.slug) == exported(site.installation, site.slug)


def test_topic_counts_spread_over_workers_and_a_dead_workers_job_is_taken_over(
    site, start_worker, jobs
):
    doomed, _ = start_worker(), start_worker()
    with Server(site.installation) as server:
        staff.start_training(site.researcher(server.port), topics="20, 30", sweeps=10_000)
        eventually(lambda: jobs() == [("running", 1), ("running", 1)])

        doomed.send_signal(signal.SIGKILL)

        eventually(lambda: sorted(jobs()) == [("done", 1), ("done", 2)])
    models = site.installation.json("models", "sample")["models"]
    assert sorted(model["topics"] for model in models) == [20, 20, 30]


def test_a_job_started_while_the_broker_is_away_runs_when_it_returns(
    site, redis, start_worker, jobs
):
    start_worker()
    with Server(site.installation) as server:
        researcher = site.researcher(server.port)
        redis.crash()

        page = staff.start_training(researcher, sweeps=10)
        assert jobs() == [("queued", 0)]
        assert "broker is not answering" in page.text_content()

        redis.start()
        eventually(lambda: jobs() == [("done", 1)])
