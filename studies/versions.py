"""Freezing a draft into a version, and placing that version in a cohort."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db.models import Max

from jobs.errors import UserError
from search.index.records import current_index
from studies.database.locks import locked_study
from studies.definition import checks
from studies.definition.base import DefinitionError, Problem
from studies.definition.cohort import fingerprint, rewritten_tasks, with_marking
from studies.definition.schema import Definition
from studies.definition.standard import with_standard
from studies.models import Pin, Study, Version
from studies.models.study import as_json
from studies.pinning import Pins, choose_pins, pins_of, sources


@dataclass(frozen=True)
class Plan:
    """What freezing the draft would do. If there are `problems`, the rest is empty."""

    problems: list[Problem]
    pins: Pins = field(default_factory=dict)
    same_as: Version | None = None
    """The version that the draft equals, if any: no new one would be made."""
    cohort: int = 0
    starts_cohort: bool = False
    """The cohort differs from that of the live version."""
    rewritten: list[str] = field(default_factory=list)
    """Tasks that would stay in the live cohort, though they may no longer ask the same."""


def plan(study: Study) -> Plan:
    """Look ahead without writing anything."""
    definition, live = with_standard(study.draft), study.live_version
    pins, problems = choose_pins(definition, live)
    if problems := checks.problems(study.draft) + problems:
        return Plan(problems)

    # An owner may have split versions that are alike into cohorts. The live one is preferred.
    alike = list(study.history.filter(fingerprint=fingerprint(definition, sources(pins))))
    alike.sort(key=lambda version: version == live)
    same = [version for version in alike if _is_same(version, definition, pins)]
    cohort = (same or alike)[-1].cohort if alike else _highest(study, "cohort") + 1

    continues = live and live.cohort == cohort
    rewritten = rewritten_tasks(live.definition, definition) if live and continues else []
    return Plan(
        [], pins, same[-1] if same else None, cohort, bool(live and not continues), rewritten
    )


@contextmanager
def freezing(study: Study) -> Iterator[None]:
    """Lock the study for `freeze`. An index is built first, so that no participant waits for it."""
    for pin in plan(study).pins.values():
        if pin.index.pk is None:
            current_index(pin.index.collection)
    with locked_study(study):
        yield


def freeze(study: Study, *, for_preview: bool = False, new_cohort: bool = False) -> Version:
    """The version that equals the draft, made if need be. Call it within `freezing`."""
    planned, live = plan(study), study.live_version
    if planned.problems:
        raise DefinitionError(planned.problems)
    if any(pin.index.pk is None for pin in planned.pins.values()):
        raise UserError("The study or its papers changed just now. Try again.")

    cohort = planned.cohort
    if new_cohort and live and not planned.starts_cohort:
        cohort = _split_cohort(study, live)
        planned = plan(study)
    if planned.same_as and planned.same_as.cohort == cohort:
        return planned.same_as

    definition = with_standard(study.draft)
    version = study.versions.create(
        number=None if for_preview else _highest(study, "number") + 1,
        cohort=0 if for_preview else cohort,
        fingerprint=fingerprint(definition, sources(planned.pins)),
        definition_json=as_json(definition),
    )
    for pin in planned.pins.values():
        pin.version = version
    Pin.objects.bulk_create(planned.pins.values())
    return version


def cohort_definition(version: Version) -> Definition:
    """A version as it is graded and scored.

    Rubrics and judgments are often written after closing, so a draft of its cohort supplies them.
    """
    study = version.study
    if plan(study).cohort != version.cohort:
        return version.definition
    return with_marking(version.definition, study.draft)


def _split_cohort(study: Study, live: Version) -> int:
    """A new cohort. Pilots and simulations of the edits since the live version move into it."""
    cohort = _highest(study, "cohort") + 1
    trials = study.history.filter(cohort=live.cohort, opened_at=None, pk__gt=live.pk)
    study.runs.filter(version__in=trials).update(cohort=cohort)
    trials.update(cohort=cohort)
    return cohort


def _is_same(version: Version, definition: Definition, pins: Pins) -> bool:
    return version.definition == definition and all(
        (pin.labels, pin.hidden) == (pins[system].labels, pins[system].hidden)
        for system, pin in pins_of(version).items()
    )


def _highest(study: Study, column: str) -> int:
    return study.versions.aggregate(highest=Max(column))["highest"] or 0
