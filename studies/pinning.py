"""Which index and model each system of a definition is to be frozen with."""

from jobs.errors import UserError
from search.index.records import find_index
from search.models import Collection, IndexRecord, TopicModel
from search.systems.outside import check_host
from search.topic_models.records import find_model, latest_model
from studies.definition.base import Problem
from studies.definition.schema import Definition
from studies.models import Pin, Version

Pins = dict[str, Pin]
"""By system id."""


def pins_of(version: Version) -> Pins:
    pins = version.pins.select_related("index__collection", "topic_model__index__collection")
    return {pin.system: pin for pin in pins.order_by("pk")}


def sources(pins: Pins) -> dict[str, str]:
    return {system: pin.source for system, pin in pins.items()}


def choose_pins(definition: Definition, live: Version | None = None) -> tuple[Pins, list[Problem]]:
    """Unsaved pins, and whatever this installation lacks to run the definition.

    A system that names no model keeps what it has in the live version, so that ingesting or
    training does not turn the correction of a typo into a new cohort.
    """
    collection = Collection.objects.filter(name=definition.collection).first()
    if collection is None:
        names = ", ".join(Collection.objects.values_list("name", flat=True)) or "none yet"
        message = f"there is no collection “{definition.collection}” (collections: {names})"
        return {}, [Problem(("collection",), message)]

    kept = _defaults(live) if live and live.definition.collection == collection.name else {}
    first = next(iter(kept.values()), None)
    has_model = first.topic_model if first else latest_model(collection)
    if has_model or _needs_model(definition):
        pins, problems = _with_models(definition, collection, kept)
    elif first or collection.size:
        index = first.index if first else _index_of(collection)
        pins, problems = {s.id: Pin(system=s.id, index=index) for s in definition.systems}, []
    else:
        pins, problems = {}, [Problem(("collection",), f"{collection.name} has no papers yet")]
    return pins, problems + _unlisted_hosts(definition)


def _defaults(version: Version) -> Pins:
    pins = pins_of(version)
    return {s.id: pins[s.id] for s in version.definition.systems if s.model is None}


def _needs_model(definition: Definition) -> bool:
    return "topics_covered" in definition.primary or any(
        system.model or system.search.needs_model for system in definition.systems
    )


def _with_models(
    definition: Definition, collection: Collection, kept: Pins
) -> tuple[Pins, list[Problem]]:
    pins, problems = {}, []
    for position, system in enumerate(definition.systems):
        earlier = kept.get(system.id) or next(iter(kept.values()), None)
        try:
            number = system.model or (earlier.topic_model_id if earlier else None)
            pins[system.id] = _pin(system.id, find_model(collection, number))
        except UserError as error:
            location = ("systems", position, "model") if system.model else ("collection",)
            problems.append(Problem(location, str(error)))
    return pins, list(dict.fromkeys(problems))


def _pin(system: str, row: TopicModel) -> Pin:
    labels = row.labels()
    return Pin(system=system, index=row.index, topic_model=row, labels=labels, hidden=row.hidden)


def _index_of(collection: Collection) -> IndexRecord:
    """Unsaved, if it has yet to be built."""
    planned = IndexRecord(collection=collection, revision=collection.revision)
    return find_index(collection, "stem") or planned


def _unlisted_hosts(definition: Definition) -> list[Problem]:
    problems = []
    for position, system in enumerate(definition.systems):
        try:
            if system.search.kind == "outside":
                check_host(system.search.url)
        except UserError as error:
            problems.append(Problem(("systems", position, "search", "url"), str(error)))
    return problems
