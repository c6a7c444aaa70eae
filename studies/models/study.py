import json
import secrets
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils import timezone

if TYPE_CHECKING:
    from studies.definition.schema import Definition


def new_key() -> str:
    return secrets.token_urlsafe(24)


@lru_cache(maxsize=64)
def _parsed(text: str) -> "Definition":
    # Imported late to keep pydantic out of the start-up of every command.
    from studies.definition.schema import Definition

    return Definition.model_validate_json(text)


def as_json(definition: "Definition") -> str:
    """Stored as text, because PostgreSQL's JSON type reorders keys."""
    return json.dumps(definition.as_data(), ensure_ascii=False)


class Study(models.Model):
    """A draft that researchers edit, and the frozen versions that participants get."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=1000)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    created_at = models.DateTimeField(default=timezone.now)

    draft_json = models.TextField()
    # The YAML file that the draft came from, with its comments, until the draft is edited.
    draft_yaml = models.TextField(blank=True)

    # What new participants get. A pilot is under way while `pilot_version` is set.
    live_version = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    pilot_version = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")

    pilot_key = models.CharField(max_length=40, default=new_key)
    lab_key = models.CharField(max_length=40, default=new_key)
    # Keys the hashes of recruitment ids, and generates completion codes.
    salt = models.CharField(max_length=40, default=new_key)
    # Rises whenever personal data is erased.
    erasures = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    @property
    def draft(self) -> "Definition":
        """May be incomplete: see `definition.checks.problems`."""
        return _parsed(self.draft_json)

    @property
    def history(self) -> "models.QuerySet[Version]":
        """The numbered versions, oldest first; those made for a preview are left out."""
        return self.versions.filter(number__isnull=False).order_by("number")

    @property
    def cache_folder(self) -> Path:
        """Where every file derived from participants' data must go. It may not exist yet.

        An erasure wipes it and moves on to a new name. Take the path before reading the data,
        so that a file built from data since erased lands in the old folder and is swept away.
        """
        return settings.HOME / "studies" / str(self.pk) / f"cache-{self.erasures}"


class Version(models.Model):
    """A definition, frozen together with the models and topic labels that it uses."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="versions")
    # From 1. None, with cohort 0, for a version that exists only for a preview.
    number = models.PositiveIntegerField(null=True)
    # Versions with one fingerprint share a cohort, and only their runs are pooled.
    cohort = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    definition_json = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    # None if only pilots or simulations have used it.
    opened_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="version_number")]

    def __str__(self) -> str:
        return f"Version {self.number}" if self.number else "Preview"

    @property
    def definition(self) -> "Definition":
        """Complete, with its own copy of each standard questionnaire. Parsed once a process."""
        return _parsed(self.definition_json)


class Pin(models.Model):
    """The index behind one system of a version, and its model unless the study needs none."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="pins")
    system = models.CharField(max_length=40)
    index = models.ForeignKey("search.IndexRecord", models.PROTECT, related_name="pins")
    topic_model = models.ForeignKey(
        "search.TopicModel", models.PROTECT, null=True, related_name="pins"
    )
    labels = models.JSONField(default=list)
    hidden = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "system"], name="pin_system")]

    def __str__(self) -> str:
        return str(self.topic_model or self.index)

    @property
    def source(self) -> str:
        """Differs between two pins exactly when they would serve different results."""
        if self.topic_model_id:
            return f"model {self.topic_model_id}"
        return f"collection {self.index.collection_id}, revision {self.index.revision}"
