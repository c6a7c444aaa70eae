"""The rows that make an index or a model visible. Their arrays are in the collection's folder."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.db import models
from django.urls import reverse

from search.models.collection import Collection

if TYPE_CHECKING:
    from search.index.reader import Index
    from search.topic_models.reader import Model

# An open folder holds a file descriptor for each of its large arrays.
_OPEN_FOLDERS = 8


class IndexRecord(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="indexes")
    key = models.UUIDField(unique=True)
    revision = models.PositiveIntegerField()
    language = models.CharField(max_length=20)
    normalization = models.CharField(max_length=10)
    size = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.collection.name}, revision {self.revision}"

    @property
    def folder(self) -> Path:
        return self.collection.folder / "indexes" / self.key.hex

    def open(self) -> "Index":
        return _open_index(self.folder)


class TopicModel(models.Model):
    class Kind(models.TextChoices):
        LDA = "lda", "LDA"
        CTM = "ctm", "Correlated topics"
        PAM = "pam", "Pachinko allocation"
        AUTHOR_TOPIC = "author-topic", "Author-topic"

    index = models.ForeignKey(IndexRecord, models.CASCADE, related_name="topic_models")
    key = models.UUIDField(unique=True)
    kind = models.CharField(max_length=20, choices=Kind)
    n_topics = models.PositiveIntegerField()
    settings = models.JSONField()
    perplexity = models.FloatField(null=True)
    coherence = models.FloatField()
    created = models.DateTimeField(auto_now_add=True)
    # Search uses the model chosen last. One trained only for comparison has no such date.
    chosen = models.DateTimeField(null=True)

    # The researcher's edits: labels by topic number (as text), and a list of topic numbers.
    names = models.JSONField(default=dict)
    hidden = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Model {self.pk}: {self.get_kind_display()}, {self.n_topics} topics"

    def get_absolute_url(self) -> str:
        return reverse("model-detail", args=[self.pk])

    @property
    def collection(self) -> Collection:
        return self.index.collection

    @property
    def folder(self) -> Path:
        return self.collection.folder / "models" / self.key.hex

    @property
    def is_outdated(self) -> bool:
        return self.index.revision != self.collection.revision

    def open(self) -> "Model":
        return _open_model(self.folder)

    def labels(self) -> list[str]:
        """Each topic's label: the researcher's, or else the one made from its words."""
        return [self.names.get(str(topic), label) for topic, label in enumerate(self.open().labels)]

    def summary(self) -> dict[str, Any]:
        """What commands print about a model when they are asked for JSON."""
        return {
            "id": self.pk,
            "model": self.kind,
            "topics": self.n_topics,
            "papers": self.index.size,
            "terms": len(self.open().terms),
            "perplexity": self.perplexity,
            "coherence": self.coherence,
            "settings": self.settings,
        }


# The readers are imported here because they need NumPy, and most commands do not.


@lru_cache(_OPEN_FOLDERS)
def _open_index(folder: Path) -> "Index":
    from search.index.reader import Index

    return Index(folder)


@lru_cache(_OPEN_FOLDERS)
def _open_model(folder: Path) -> "Model":
    from search.topic_models.reader import Model

    return Model(folder)
