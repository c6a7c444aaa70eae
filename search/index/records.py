"""The index of a collection as it stands now, built when it is first needed."""

from uuid import uuid4

from jobs.progress import Progress, silent
from lda.text.stemming import Normalization
from search.models import Collection, IndexRecord


def current_index(
    collection: Collection, normalization: Normalization = "stem", progress: Progress = silent
) -> IndexRecord:
    return find_index(collection, normalization) or _build(collection, normalization, progress)


def find_index(collection: Collection, normalization: Normalization) -> IndexRecord | None:
    return collection.indexes.filter(
        revision=collection.revision, language=collection.language, normalization=normalization
    ).first()


def _build(collection: Collection, normalization: Normalization, progress: Progress) -> IndexRecord:
    # A search that finds its index ready must not pay for importing these.
    from search.collections.catalogue import exclusively
    from search.collections.storage import read_papers
    from search.index.builder import build_index

    collection.folder.mkdir(parents=True, exist_ok=True)
    with exclusively(collection.folder / "index.lock", "the index", progress):
        collection.refresh_from_db()
        if built_meanwhile := find_index(collection, normalization):
            return built_meanwhile

        record = IndexRecord(
            collection=collection,
            key=uuid4(),
            revision=collection.revision,
            language=collection.language,
            normalization=normalization,
        )
        build_index(
            read_papers(collection),
            record.folder,
            language=collection.language,
            normalization=normalization,
            expected=collection.size,
            progress=progress,
        )
        record.size = len(record.open())
        record.save()
    return record
