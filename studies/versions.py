"""Freezing a draft into a version, and placing that version in a cohort."""

from dataclasses import dataclass, field

from django.db.models import Max

from jobs.errors import UserError
from search.models import Collection, TopicModel
from search.systems.outside import check_host
from search.topic_models.records import find_model
from studies.definition import checks
from studies.definition.base import DefinitionError, Problem
from studies.definition.cohort import fingerprint
from studies.definition.schema import Definition
from studies.definition.standard import with_standard
from studies.models import Pin, Study, Version
from studies.models.study import as_json


@dataclass(frozen=True)
class Plan:
    """What freezing the draft would do. If there are `problems`, the rest is empty."""

    problems: list[Problem]
    models: dict[str, TopicModel] = field(default_factory=dict)
    """By system id."""
    same_as: Version | None = None
    """The version that the draft equals, if any: no new one would be made."""
    cohort: int = 0
    starts_cohort: bool = False
    """The cohort differs from that of the live version."""


def plan(study: Study) -> Plan:
    """Look ahead without writing anything."""
    definition = with_standard(study.draft)
    models, problems = choose_models(definition, study.live_version)
    if problems := checks.problems(study.draft) + problems:
        return Plan(problems)

    alike = list(study.history.filter(fingerprint=_fingerprint(definition, models)))
    cohort = alike[0].cohort if alike else _highest(study, "cohort") + 1
    same = [version for version in alike if _is_same(version, definition, models)]
    live = study.live_version
    return Plan(
        [], models, same[-1] if same else None, cohort, bool(live and live.cohort != cohort)
    )


def choose_models(
    definition: Definition, live: Version | None = None
) -> tuple[dict[str, TopicModel], list[Problem]]:
    """Each system's model, and whatever this installation lacks to run the definition.

    A system that names no model keeps the one that it has in the live version, so that training
    does not turn the correction of a typo into a new cohort.
    """
    collection = Collection.objects.filter(name=definition.collection).first()
    if collection is None:
        names = ", ".join(Collection.objects.values_list("name", flat=True)) or "none yet"
        message = f"there is no collection “{definition.collection}” (collections: {names})"
        return {}, [Problem(("collection",), message)]

    kept = _default_models(live) if live and live.definition.collection == collection.name else {}
    models, problems = {}, []
    for index, system in enumerate(definition.systems):
        number = system.model or kept.get(system.id) or next(iter(kept.values()), None)
        try:
            models[system.id] = find_model(collection, number)
        except UserError as error:
            location = ("systems", index, "model") if system.model else ("collection",)
            problems.append(Problem(location, str(error)))
        try:
            if system.search.kind == "outside":
                check_host(system.search.url)
        except UserError as error:
            problems.append(Problem(("systems", index, "search", "url"), str(error)))
    return models, list(dict.fromkeys(problems))


def freeze(study: Study, *, for_preview: bool = False) -> Version:
    """The version that equals the draft, made if need be. Call with the study locked."""
    planned = plan(study)
    if planned.problems:
        raise DefinitionError(planned.problems)
    if planned.same_as:
        return planned.same_as

    definition = with_standard(study.draft)
    version = study.versions.create(
        number=None if for_preview else _highest(study, "number") + 1,
        cohort=0 if for_preview else planned.cohort,
        fingerprint=_fingerprint(definition, planned.models),
        definition_json=as_json(definition),
    )
    Pin.objects.bulk_create(
        Pin(version=version, system=name, topic_model=row, labels=row.labels(), hidden=row.hidden)
        for name, row in planned.models.items()
    )
    return version


def _default_models(version: Version) -> dict[str, int]:
    pinned = dict(version.pins.values_list("system", "topic_model"))
    return {s.id: pinned[s.id] for s in version.definition.systems if s.model is None}


def _fingerprint(definition: Definition, models: dict[str, TopicModel]) -> str:
    return fingerprint(definition, {name: row.pk for name, row in models.items()})


def _is_same(version: Version, definition: Definition, models: dict[str, TopicModel]) -> bool:
    return version.definition == definition and all(
        (pin.labels, pin.hidden) == (models[pin.system].labels(), models[pin.system].hidden)
        for pin in version.pins.all()
    )


def _highest(study: Study, column: str) -> int:
    return study.versions.aggregate(highest=Max(column))["highest"] or 0
