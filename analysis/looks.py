"""Who saw results before the data were final, and what was changed afterwards."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max

from analysis.selection import Selection
from studies import audit
from studies.access import Visitor
from studies.models import AuditEntry

LOOK, EXPORT = "report.look", "data.export"
_VIEW = "report.view"
_CHANGES = {"run.exclude": "excluded", "run.include": "included again"}

ACTIONS = (LOOK, _VIEW, EXPORT)


@dataclass(frozen=True)
class Sighting:
    at: datetime
    by: str
    """A user's name, or empty for the command line."""
    participants: int
    is_export: bool


@dataclass(frozen=True)
class Change:
    at: datetime
    participant: str
    action: str


@dataclass(frozen=True)
class Disclosures:
    early: tuple[Sighting, ...] = ()
    """Comparisons seen, and data exported, before recruitment had ended."""
    changes: tuple[Change, ...] = ()
    """Exclusions made or undone once any comparison had been seen."""

    @property
    def looks(self) -> list[Sighting]:
        return [sighting for sighting in self.early if not sighting.is_export]

    @property
    def exports(self) -> list[Sighting]:
        return [sighting for sighting in self.early if sighting.is_export]


def record_comparisons_shown(selection: Selection, user: Visitor | None) -> None:
    """While recruiting this is a look. Later it still counts if the study is opened again."""
    if selection.mode == "live":
        _record(selection, user, LOOK if selection.is_recruiting else _VIEW)


def record_export(selection: Selection, user: Visitor | None, what: str, with_ids: bool) -> None:
    _record(selection, user, EXPORT, what=what, recruitment_ids=with_ids)


def _record(selection: Selection, user: Visitor | None, action: str, **detail: object) -> None:
    detail |= {"mode": selection.mode, "cohort": selection.cohort}
    detail |= {"participants": selection.analysed.count(), "recruiting": selection.is_recruiting}
    audit.record(selection.study, user, action, **detail)  # type: ignore[arg-type]


def disclosures(selection: Selection) -> Disclosures:
    if selection.mode != "live":
        return Disclosures()

    entries = selection.study.audit_entries.order_by("at", "pk")
    sightings = [
        entry
        for entry in entries.filter(action__in=ACTIONS)
        if (entry.detail["mode"], entry.detail["cohort"]) == ("live", selection.cohort)
    ]
    last_arrival = selection.runs.aggregate(at=Max("consented_at"))["at"]
    early = tuple(
        Sighting(entry.at, entry.actor, entry.detail["participants"], entry.action == EXPORT)
        for entry in sightings
        if _was_early(entry, last_arrival)
    )

    first = next((e for e in sightings if e.action == LOOK or e.detail["participants"]), None)
    if first is None:
        return Disclosures(early)
    labels = {run.label for run in selection.runs.only("mode", "number", "study")}
    changes = tuple(
        Change(entry.at, entry.participant, _CHANGES[entry.action])
        for entry in entries.filter(action__in=_CHANGES, pk__gt=first.pk)
        if entry.participant in labels
    )
    return Disclosures(early, changes)


def _was_early(entry: AuditEntry, last_arrival: datetime | None) -> bool:
    if entry.action == LOOK:
        return True
    more_came = last_arrival is not None and last_arrival > entry.at
    return bool(entry.detail["participants"]) and (entry.detail["recruiting"] or more_came)
