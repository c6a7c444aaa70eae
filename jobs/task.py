"""Turns a function into a Celery task that runs one job."""

import logging
from collections.abc import Callable

from celery import Task
from django.db import InterfaceError, OperationalError

from jobs.app import app
from jobs.attempt import Attempt, Stopped
from jobs.errors import UserError
from jobs.models import Job
from jobs.outage import storage_problem

__all__ = ["Attempt", "job_task"]

logger = logging.getLogger(__name__)

# Takes the attempt and the job's arguments, and returns the address of the result.
Work = Callable[..., str]


def job_task(name: str) -> Callable[[Work], Task]:
    def register(work: Work) -> Task:
        def run_job(job_id: int) -> None:
            if attempt := Attempt.claim(job_id):
                _run(attempt, work)

        return app.task(run_job, name=name, lazy=False)

    return register


def _run(attempt: Attempt, work: Work) -> None:
    job = attempt.job
    try:
        with attempt.holding_lease():
            result_url = work(attempt, **job.arguments)
    except Stopped:
        if Job.objects.filter(pk=job.pk, status=Job.Status.CANCELLED).exists():
            attempt.discard_folder()
    except (OperationalError, InterfaceError) as error:
        logger.warning("Job %s lost the database and will be resumed: %s", job.pk, error)
    except Exception as error:
        attempt.end(Job.Status.FAILED, error=_explain(job, error))
    else:
        attempt.end(Job.Status.DONE, result_url=result_url)


def _explain(job: Job, error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Try smaller settings or a larger machine."
    if problem := storage_problem(error):
        return f"{problem} Mend that, then start this again."

    logger.error("Job %s (%s) failed", job.pk, job.name, exc_info=error)
    return f"An unexpected {type(error).__name__} stopped it. The worker's log has the details."
