from django.db import models


class Heartbeat(models.Model):
    """One row: when a web server was last known to be up."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.at)


class Outage(models.Model):
    """A time with no server while runs were under way. See also `RunStep.lost_seconds`."""

    started_at = models.DateTimeField()
    ended_at = models.DateTimeField()

    class Meta:
        ordering = ["-started_at"]

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s from {self.started_at}"

    @property
    def seconds(self) -> float:
        return (self.ended_at - self.started_at).total_seconds()
