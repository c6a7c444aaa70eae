"""Ingesting and harvesting as jobs."""

from typing import Any

from jobs.task import Attempt, job_task
from search.collections.harvest import Request, harvest
from search.collections.ingest import ingest
from search.collections.selection import Filters
from search.collections.uploads import find_upload
from search.readers.records import ReadOptions


@job_task("search.ingest")
def ingest_upload(
    job: Attempt, token: str, options: dict[str, Any], filters: dict[str, Any]
) -> str:
    upload = find_upload(token)
    done = ingest(
        upload.name,
        upload.paths,
        language=upload.language,
        options=ReadOptions(**options),
        filters=Filters(**filters),
        progress=job.progress,
        publishing=job.publishing,
    )
    upload.discard()
    return done.record.get_absolute_url()


@job_task("search.harvest")
def harvest_set(job: Attempt, name: str, request: dict[str, Any]) -> str:
    done = harvest(name, Request(**request), progress=job.progress, publishing=job.publishing)
    return done.record.get_absolute_url()
