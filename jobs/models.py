from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Job(models.Model):
    """One piece of long work. This row is the truth; a broker only says when to look at it."""

    class Status(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)

    name = models.CharField(max_length=100)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    created = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)

    sent = models.DateTimeField(null=True)
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    published = models.BooleanField(default=False)

    stage = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    seconds_left = models.FloatField(null=True)

    result_url = models.TextField(blank=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status not in self.UNFINISHED

    @property
    def folder(self) -> Path:
        return settings.HOME / "jobs" / str(self.pk)

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return ""
        if self.seconds_left < 90:
            return f"about {max(round(self.seconds_left), 1)} s left"
        return f"about {round(self.seconds_left / 60)} min left"

    @property
    def is_unsent(self) -> bool:
        return bool(settings.CELERY_BROKER_URL) and self.status == "queued" and self.sent is None

    @property
    def is_overdue(self) -> bool:
        """Still unclaimed after long enough to suspect that no worker is running."""
        waited = timezone.now() - self.created
        return self.status == self.Status.QUEUED and waited > timedelta(seconds=20)
