"""Removing what crashes and re-indexing leave in a collection's folder."""

import shutil
from contextlib import suppress
from datetime import timedelta

from django.db.models import ProtectedError, RestrictedError
from django.utils import timezone

from search.models import Collection
from search.topic_models.records import models_of

# Until then, a training run may still be using it.
GRACE = timedelta(days=7)


def tidy(collection: Collection) -> None:
    """Drop indexes that were replaced long ago and back no model or study, and stray files."""
    cutoff = timezone.now() - GRACE
    settled = collection.indexes.filter(created__lt=cutoff).order_by("-revision").first()
    if settled:
        for index in collection.indexes.filter(revision__lt=settled.revision, topic_models=None):
            with suppress(ProtectedError, RestrictedError):
                index.delete()

    in_use = {
        row.folder for rows in (collection.indexes.all(), models_of(collection)) for row in rows
    }
    for kind in ("indexes", "models", "checkpoints"):
        for path in (collection.folder / kind).glob("*"):
            with suppress(FileNotFoundError):
                if path not in in_use and path.stat().st_mtime < cutoff.timestamp():
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
