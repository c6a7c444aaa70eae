"""A collection's systems as they stand now. A study pins an index and a model instead."""

from jobs.progress import Progress, silent
from search.index.records import current_index
from search.models import Collection, TopicModel
from search.systems.settings import SystemSettings
from search.systems.system import System
from search.topic_models.records import find_model


def current_system(
    collection: Collection, settings: SystemSettings, progress: Progress = silent
) -> System:
    if settings.needs_model:
        return system_of(find_model(collection), settings)
    return System(settings, current_index(collection, progress=progress).open())


def system_of(record: TopicModel, settings: SystemSettings) -> System:
    hidden = frozenset(record.hidden)
    return System(settings, record.index.open(), record.open(), record.labels(), hidden)


def staleness(collection: Collection, system: System) -> str:
    """What to tell a researcher whose model is older than the collection."""
    if not system.settings.needs_model:
        return ""
    if find_model(collection).index.revision == collection.revision:
        return ""
    return (
        f"The papers of {collection.name} have changed since its model was trained. "
        "Topic search uses the earlier ones until you train again."
    )
