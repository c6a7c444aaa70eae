"""What an ingest did with each record."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Outcome = Literal["added", "updated", "duplicates", "skipped", "deleted", "filtered", "warnings"]

LABELS: dict[Outcome, str] = {
    "added": "added",
    "updated": "updated",
    "duplicates": "duplicates",
    "skipped": "skipped",
    "deleted": "deleted",
    "filtered": "left out by filters",
    "warnings": "warnings",
}
NOTES_KEPT = 1_000
SKIPS_KEPT = 10_000


class Note(NamedTuple):
    where: str
    title: str
    reason: str


@dataclass
class Summary:
    """Counts are complete. Notes are kept for the first records of each outcome."""

    counts: Counter[Outcome] = field(default_factory=Counter)
    notes: dict[Outcome, list[Note]] = field(default_factory=lambda: {key: [] for key in LABELS})

    def note(self, outcome: Outcome, where: str, title: str = "", reason: str = "") -> None:
        self.counts[outcome] += 1
        if self.counts[outcome] <= (SKIPS_KEPT if outcome == "skipped" else NOTES_KEPT):
            self.notes[outcome].append(Note(where, title[:200], reason[:1000]))

    def sentence(self) -> str:
        always = ("added", "updated", "duplicates", "skipped")
        shown = [outcome for outcome in LABELS if outcome in always or self.counts[outcome]]
        return ", ".join(f"{LABELS[outcome]}: {self.counts[outcome]:,}" for outcome in shown)

    def as_json(self) -> dict[str, Any]:
        listed = {
            outcome: [{"where": note.where, "reason": note.reason} for note in self.notes[outcome]]
            for outcome in ("skipped", "warnings")
        }
        counts: dict[str, int] = {outcome: self.counts[outcome] for outcome in LABELS}
        return {**counts, **listed, "skipped_count": self.counts["skipped"]}
