"""What a web server does for studies before it listens, and then every `HEARTBEAT_SECONDS`."""

from django.utils import timezone

from studies.assignment import free_idle_places
from studies.erasure import finish_erasures
from studies.runs.outages import HEARTBEAT_SECONDS, note_server_up

__all__ = ["HEARTBEAT_SECONDS", "beat"]


def beat() -> None:
    now = timezone.now()
    note_server_up(now)
    free_idle_places(now)
    finish_erasures()
