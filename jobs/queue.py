"""Adding jobs, cancelling them, and recovering those that a worker or the broker dropped."""

import logging
import shutil
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from jobs.models import Job

logger = logging.getLogger(__name__)

# A job that kills its own worker, by exhausting memory say, must not do so for ever.
MAX_ATTEMPTS = 25
RESEND_AFTER = timedelta(seconds=60)


def enqueue(name: str, title: str, user: Any, /, **arguments: Any) -> Job:
    """Ask for the task called `name` to be run with `arguments`, which must fit JSON."""
    job = Job.objects.create(name=name, title=title, owner=user, arguments=arguments)
    transaction.on_commit(lambda: _send(job))
    return job


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress. One that has published is left to end."""
    unfinished = Job.objects.filter(pk=job.pk, status__in=Job.UNFINISHED, published=False)
    cancelled = unfinished.update(status=Job.Status.CANCELLED, finished=timezone.now())
    if cancelled and job.status == Job.Status.QUEUED:
        shutil.rmtree(job.folder, ignore_errors=True)


def recover() -> None:
    """Requeue jobs whose lease has run out, and send again those that nobody has claimed."""
    now = timezone.now()
    expired = Job.objects.filter(status=Job.Status.RUNNING, lease_until__lt=now)
    if expired.exists():
        expired.filter(published=True).update(status=Job.Status.DONE, finished=now)
        expired.filter(attempt__gte=MAX_ATTEMPTS).update(
            status=Job.Status.FAILED,
            finished=now,
            error=f"Its worker died {MAX_ATTEMPTS} times. The machine may be short of memory.",
        )
        expired.filter(published=False).update(status=Job.Status.QUEUED, sent=None)

    if settings.CELERY_BROKER_URL:
        unclaimed = Q(sent=None) | Q(sent__lt=now - RESEND_AFTER)
        for job in Job.objects.filter(unclaimed, status=Job.Status.QUEUED).order_by("pk"):
            if not _send(job):
                break


def _send(job: Job) -> bool:
    """Tell the broker, if there is one. Sending twice is harmless: only one claim succeeds."""
    if not settings.CELERY_BROKER_URL:
        return False

    from kombu.exceptions import OperationalError

    from jobs.app import app

    try:
        app.send_task(job.name, args=[job.pk], ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker is not answering, so job %s waits: %s", job.pk, error)
        return False
    Job.objects.filter(pk=job.pk).update(sent=timezone.now())
    return True
