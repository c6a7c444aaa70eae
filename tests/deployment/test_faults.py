"""A real server that is killed, runs out of disk, or is backed up while people take part."""

import os
import signal
import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx2
import pytest

from benchmarks.crowd.site import Server, Site
from benchmarks.faults import run_with_kills
from tests.fixtures.installation import Installation
from tests.fixtures.services import eventually

pytestmark = [
    pytest.mark.deployment,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process controls"),
]
PEOPLE = 8


@pytest.fixture
def site(berrypick_with_sample):
    return Site(berrypick_with_sample, "sample", PEOPLE)


def is_intact(home):
    with closing(sqlite3.connect(home / "db.sqlite3")) as database:
        return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_killing_the_server_and_worker_loses_nothing_acknowledged(site):
    assert run_with_kills(site, PEOPLE, kills=4, pause=0.5, searches=3) == []
    assert site.waits.retries
    assert all(vars(site.held).values())
    assert is_intact(site.installation.home)


def test_a_second_web_process_answers_is_replaced_and_ends_with_the_server(berrypick):
    def is_free(port):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return True

    with Server(berrypick, "--processes", 2) as server:
        eventually(lambda: len(server.children()) == 2)
        killed = server.children()
        for child in killed:
            os.kill(child, signal.SIGKILL)
        eventually(lambda: len(set(server.children()) - set(killed)) == 2)

        server.process.send_signal(signal.SIGSTOP)
        health = httpx2.get(f"http://127.0.0.1:{server.port}/health", timeout=60, trust_env=False)
        assert health.json() == {"status": "ok"}

        server.process.kill()
        eventually(lambda: is_free(server.port))


def test_a_full_disk_gives_a_clear_error_and_the_runs_go_on_afterwards(site):
    import resource

    with Server(site.installation) as server, ThreadPoolExecutor() as pool:
        crowd = pool.submit(site.send_crowd, [server.port], PEOPLE, pause=0.1, patience=60)
        eventually(lambda: site.held.events)
        unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        processes = [server.process.pid, *server.children()]
        for process in processes:
            resource.prlimit(process, resource.RLIMIT_FSIZE, (0, unlimited[1]))

        eventually(lambda: len(site.waits.retries) > PEOPLE)
        for process in processes:
            resource.prlimit(process, resource.RLIMIT_FSIZE, unlimited)

        assert crowd.result() == []
    assert all(
        "HTTP 503" in trouble and "disk is full" in trouble for trouble in site.waits.retries
    )
    assert site.discrepancies(PEOPLE) == []
    assert is_intact(site.installation.home)


def test_a_backup_taken_during_a_study_holds_all_that_came_before_it(site, tmp_path):
    with Server(site.installation) as server, ThreadPoolExecutor() as pool:
        crowd = pool.submit(site.send_crowd, [server.port], PEOPLE, pause=0.3)
        eventually(lambda: site.held.saves)
        before = {kind: list(rows) for kind, rows in vars(site.held).items()}
        site.installation("backup", tmp_path / "backup.zip")
        assert not crowd.done()
        assert crowd.result() == []

    site.installation = Installation(tmp_path / "restored")
    site.installation("restore", tmp_path / "backup.zip")
    vars(site.held).update(before)
    assert site.discrepancies(PEOPLE) == [f"runs: {{'active': {PEOPLE}}}"]
