"""A collection's row. Its papers are in a file: see search.collections.storage."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse


class Collection(models.Model):
    name = models.CharField(max_length=100, unique=True)
    key = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    language = models.CharField(max_length=20, default="english")
    is_sample = models.BooleanField(default=False)
    # Goes up by one with each ingest that changes the papers.
    revision = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(default=0)
    missing_abstracts = models.PositiveIntegerField(default=0)
    # Lists of [year or category, number of papers].
    years = models.JSONField(default=list)
    categories = models.JSONField(default=list)
    # For each arXiv set, the day up to which its changes have been harvested.
    harvested = models.JSONField(default=dict)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection-detail", args=[self.pk])

    @property
    def period(self) -> str:
        """The first and the last year, such as "1992–2015"."""
        ends = dict.fromkeys(str(year) for year, _ in self.years[:1] + self.years[-1:])
        return "–".join(ends)

    @property
    def folder(self) -> Path:
        """Everything under it goes when the collection is deleted."""
        return Path(settings.HOME) / "collections" / self.key.hex


class IngestRecord(models.Model):
    """What one ingest or harvest did: a search.collections.summary.Summary."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="ingests")
    origin = models.TextField()
    counts = models.JSONField()
    notes = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.origin

    def get_absolute_url(self) -> str:
        return reverse("ingest-detail", args=[self.collection_id, self.pk])
