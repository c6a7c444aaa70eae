"""Indexing and training as jobs. The worker imports NumPy and numba only when one is run."""

from typing import Any

from django.urls import reverse

from jobs.errors import UserError
from jobs.task import Attempt, job_task
from lda.text.stemming import Normalization
from search.index.records import current_index
from search.models import Collection, IndexRecord


@job_task("search.index")
def index(job: Attempt, collection_id: int, normalization: Normalization) -> str:
    collection = _collection(collection_id)
    current_index(collection, normalization, job.progress)
    return reverse("model-train", args=[collection.pk])


@job_task("search.train")
def train(job: Attempt, collection_id: int, settings: dict[str, Any], for_search: bool) -> str:
    from search.topic_models.settings import TrainingSettings
    from search.topic_models.training import train_on_index

    chosen = TrainingSettings(**settings)
    record = train_on_index(
        _pinned_index(job, _collection(collection_id), chosen.normalization),
        chosen,
        job.progress,
        for_search=for_search,
        checkpoint=job.folder,
        publishing=job.publishing,
    )
    return record.get_absolute_url()


def _collection(collection_id: int) -> Collection:
    if collection := Collection.objects.filter(pk=collection_id).first():
        return collection
    raise UserError("The collection has been deleted.")


def _pinned_index(
    job: Attempt, collection: Collection, normalization: Normalization
) -> IndexRecord:
    """The index that the first attempt used, even if papers have been ingested since."""
    pinned = [int(path.suffix[1:]) for path in job.folder.glob("index.*")]
    record = collection.indexes.filter(pk__in=pinned).first()
    if record is None:
        record = current_index(collection, normalization, job.progress)
        (job.folder / f"index.{record.pk}").touch()
    return record
