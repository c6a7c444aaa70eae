"""Runs jobs: from the broker if there is one, or else by polling the Job table."""

import os
import threading
from typing import NoReturn

from django.db import connection
from django.utils.module_loading import autodiscover_modules

from jobs.app import app
from jobs.models import Job
from jobs.periodic import repeat, repeat_in_background
from jobs.queue import recover

NICENESS = 15
POLL_SECONDS = 0.2
RECOVER_SECONDS = 2


def run_pending() -> None:
    """Run every waiting job here and now, oldest first."""
    autodiscover_modules("tasks")
    while job := Job.objects.filter(status=Job.Status.QUEUED).order_by("pk").first():
        app.tasks[job.name].apply(args=[job.pk], throw=True)


def poll_for_jobs() -> NoReturn:
    """Jobs of one name run in turn, and beside other names: a report never waits for training."""
    _prepare()
    running: dict[str, threading.Thread] = {}

    def start_waiting_jobs() -> None:
        for job in Job.objects.filter(status=Job.Status.QUEUED).order_by("pk").only("name"):
            if job.name not in running or not running[job.name].is_alive():
                running[job.name] = threading.Thread(target=_apply, args=[job], daemon=True)
                running[job.name].start()

    repeat(start_waiting_jobs, POLL_SECONDS)


def consume_from_broker(n_jobs: int) -> None:
    _prepare()
    app.worker_main(
        [
            "--quiet",
            "worker",
            "--pool=threads",
            f"--concurrency={n_jobs}",
            f"--hostname=berrypick-{os.getpid()}@%h",
            "--loglevel=WARNING",
            "--without-gossip",
            "--without-mingle",
        ]
    )


def _prepare() -> None:
    autodiscover_modules("tasks")
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    repeat_in_background(recover, RECOVER_SECONDS)


def _apply(job: Job) -> None:
    try:
        app.tasks[job.name].apply(args=[job.pk])
    finally:
        connection.close()
