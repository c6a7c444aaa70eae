"""From a collection to a stored model."""

import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from uuid import uuid4

from django.db import IntegrityError
from django.utils import timezone

from jobs.errors import UserError
from jobs.progress import Progress, silent
from search.index.records import current_index
from search.models import Collection, IndexRecord, TopicModel
from search.topic_models.corpus import Corpus
from search.topic_models.fitting import fit
from search.topic_models.housekeeping import tidy
from search.topic_models.settings import TrainingSettings
from search.topic_models.writer import write_model


def train(
    collection: Collection,
    settings: TrainingSettings | None = None,
    progress: Progress = silent,
    *,
    for_search: bool = True,
) -> TopicModel:
    """Index the collection if it has changed, train a model, and use that for search."""
    settings = settings or TrainingSettings()
    index = current_index(collection, settings.normalization, progress)
    checkpoint = collection.folder / "checkpoints"
    return train_on_index(index, settings, progress, for_search=for_search, checkpoint=checkpoint)


def train_on_index(
    index: IndexRecord,
    settings: TrainingSettings,
    progress: Progress = silent,
    *,
    for_search: bool = True,
    checkpoint: Path | None = None,
    publishing: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> TopicModel:
    """The model's row is written last, inside ``publishing``: until then nobody sees the model."""
    tidy(index.collection)
    settings = settings.for_size(index.size)
    progress("Choosing the vocabulary", 0, 0)
    fitted = fit(Corpus.select(index.open(), settings), settings, progress, checkpoint)

    record = TopicModel(
        index=index,
        key=uuid4(),
        kind=settings.model,
        n_topics=fitted.doc_topic.shape[1],
        settings=settings.model_dump(mode="json", exclude={"threads"}),
        perplexity=fitted.perplexity,
        coherence=float(fitted.coherence.mean()),
    )
    progress("Saving the model", 0, 0)
    write_model(record.folder, fitted, settings)
    record.chosen = timezone.now() if for_search else None
    try:
        with publishing():
            record.save()
    except IntegrityError as error:
        shutil.rmtree(record.folder, ignore_errors=True)
        raise UserError("The collection was deleted while its model was training.") from error
    return record
