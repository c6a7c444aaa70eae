"""How long work reports on itself, to a progress bar or to a job's page."""

from collections.abc import Callable

# Called with the stage's name, the amount done, and the total (0 if that is unknown).
# It may raise to stop the work.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
