"""How much one run may log. The limits are per run, so a lab behind one address meets none."""

from datetime import datetime

from jobs.errors import UserError
from studies.models import Run

MAX_EVENTS_A_MINUTE = 6_000
MAX_EVENTS_A_RUN = 300_000
# A served page is far larger than any other event, and counts as this many.
PAGE_COST = 20

COUNTERS = ["event_count", "rate_minute", "rate_count"]


class TooFastError(UserError):
    def __init__(self) -> None:
        super().__init__("This run is sending more than the log accepts. Wait a minute.")


def charge(run: Run, cost: int, now: datetime) -> None:
    """Count against a locked run's limits. The caller saves the `COUNTERS`."""
    minute = int(now.timestamp() // 60)
    used = run.rate_count if minute == run.rate_minute else 0
    if used + cost > MAX_EVENTS_A_MINUTE:
        raise TooFastError
    run.rate_minute, run.rate_count = minute, used + cost
    run.event_count += cost


def is_full(run: Run) -> bool:
    return run.event_count >= MAX_EVENTS_A_RUN
