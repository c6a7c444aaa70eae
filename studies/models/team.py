from django.conf import settings
from django.db import models
from django.utils import timezone

from studies.models.study import Study, new_key


class Role(models.TextChoices):
    OWNER = "owner"
    ANALYST = "analyst"
    GRADER = "grader"


class Membership(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Invitation(models.Model):
    """A link that gives one person a role in a study. Participants get a `PersonalLink`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    key = models.CharField(max_length=40, unique=True, default=new_key)
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    accepted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Invitation as {self.role}"


class AuditEntry(models.Model):
    """Who did what to a study. Written by `studies.audit.record`."""

    # An entry outlives its study, so that a deletion stays on record.
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="audit_entries")
    study_slug = models.CharField(max_length=50)
    # A user's name; empty for a participant, a command or the server itself.
    actor = models.CharField(max_length=150, blank=True)
    action = models.CharField(max_length=40)
    # A `Run.label`. Erasing that run empties `detail`.
    participant = models.CharField(max_length=12, blank=True)
    detail = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at", "-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.action} {self.participant}".strip()
