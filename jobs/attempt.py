"""One worker's claim on a job. It holds a lease, and only the current attempt may publish."""

import logging
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 4
REPORT_SECONDS = 0.5


class Stopped(BaseException):
    """The job was cancelled or taken over. No `except Exception` may swallow this."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._stage = ""
        self._stage_began = self._reported = 0.0
        self._done_at_start = 0

    @classmethod
    def claim(cls, job_id: int) -> "Attempt | None":
        """Take a waiting job. Of several workers that try, exactly one gets it."""
        with transaction.atomic():
            waiting = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED)
            job = waiting.select_for_update().first()
            if job is None:
                return None
            job.status = Job.Status.RUNNING
            job.attempt += 1
            job.lease_until = timezone.now() + LEASE
            job.save()
        return cls(job)

    @property
    def folder(self) -> Path:
        """For checkpoints: it outlives a crashed attempt, and goes when the job ends."""
        self.job.folder.mkdir(parents=True, exist_ok=True)
        return self.job.folder

    def progress(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._stage_began, self._done_at_start = stage, now, done
        elif now - self._reported < REPORT_SECONDS:
            return

        self._reported = now
        gained = done - self._done_at_start
        left = (now - self._stage_began) * (total - done) / gained if total and gained > 0 else None
        if not self._current().update(stage=stage, done=done, total=total, seconds_left=left):
            raise Stopped

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The transaction that makes the result visible: use it once, as the job's last act.

        A job whose worker dies after this commits is not run again.
        """
        with transaction.atomic():
            if not self._current().update(published=True):
                raise Stopped
            yield

    @contextmanager
    def holding_lease(self) -> Iterator[None]:
        ended = threading.Event()
        threading.Thread(target=self._renew_until, args=[ended], daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def end(self, status: Job.Status, **fields: str) -> None:
        if self._current().update(status=status, finished=timezone.now(), **fields):
            self.discard_folder()

    def discard_folder(self) -> None:
        shutil.rmtree(self.job.folder, ignore_errors=True)

    def _current(self) -> QuerySet[Job]:
        return Job.objects.filter(
            pk=self.job.pk, attempt=self.job.attempt, status=Job.Status.RUNNING
        )

    def _renew_until(self, ended: threading.Event) -> None:
        while not ended.wait(RENEW_SECONDS):
            try:
                self._current().update(lease_until=timezone.now() + LEASE)
            except DatabaseError as error:
                logger.warning("Job %s could not renew its lease: %s", self.job.pk, error)
            finally:
                connection.close()
