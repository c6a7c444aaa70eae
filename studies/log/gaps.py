"""Whether a run's log is complete. The server's own events always are; the browser's may not be."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import F, Q, QuerySet

from studies.models import Run, RunStep, Stream


@dataclass(frozen=True)
class Gaps:
    """False when the log is complete. `str` gives the evidence."""

    missing: int = 0
    """Events that were numbered but never arrived."""
    unsealed: int = 0
    """Page loads in a finished step whose last event never came, as after a crash."""
    silent: int = 0
    """Finished steps from which the browser reported nothing, as with scripts turned off."""

    def __bool__(self) -> bool:
        return bool(self.missing or self.unsealed or self.silent)

    def __str__(self) -> str:
        parts = [
            (self.missing, "{} event{} missing"),
            (self.unsealed, "{} page{} with no closing event"),
            (self.silent, "{} step{} with no event from the browser"),
        ]
        evidence = [text.format(count, "s" * (count != 1)) for count, text in parts if count]
        return "; ".join(evidence) or "complete"


def log_gaps(runs: QuerySet[Run] | list[Run]) -> dict[int, Gaps]:
    """By run id; a complete log has a false `Gaps`. Two queries, however many runs and events."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)

    faulty = Stream.objects.filter(Q(sealed=False) | Q(received__lt=F("highest")))
    for run, ended_at, received, highest, sealed in faulty.filter(step__run__in=runs).values_list(
        "step__run", "step__ended_at", "received", "highest", "sealed"
    ):
        counts[run]["missing"] += highest - received
        counts[run]["unsealed"] += bool(ended_at and not sealed)

    silent = RunStep.objects.filter(run__in=runs, ended_at__isnull=False, streams=None)
    for run in silent.values_list("run", flat=True):
        counts[run]["silent"] += 1
    return defaultdict(Gaps, {run: Gaps(**found) for run, found in counts.items()})
