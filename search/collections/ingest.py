"""Adds the papers in some files to a collection: all of them, or on any failure none."""

import filecmp
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import transaction

from jobs.errors import UserError
from jobs.progress import Progress, silent
from search.collections.catalogue import check_name, exclusively, work_path
from search.collections.draft import open_draft
from search.collections.merging import Merger
from search.collections.selection import Filters, select
from search.collections.storage import papers_file
from search.collections.summary import Summary
from search.models import Collection, IngestRecord
from search.readers.formats import check_chosen_columns, read_path
from search.readers.limits import UnreadableFileError
from search.readers.records import Deleted, Entry, ReadOptions
from search.readers.text import one_line

Publishing = Callable[[], AbstractContextManager[object]]


@dataclass
class Ingest:
    """An ingest under way. Once it has ended, `record` is its row."""

    collection: Collection
    summary: Summary
    merger: Merger
    record: IngestRecord

    def take(self, name: str, entries: Iterator[Entry], filters: Filters) -> int:
        """Merges one file's entries, and returns how many were papers or deletions."""
        filtered = self.summary.counts["filtered"]
        taken = 0
        self.merger.start_file(name)
        for where, found in select(entries, filters, self.summary):
            taken += 1
            if isinstance(found, Deleted):
                self.merger.withdraw(where, found.id)
            else:
                self.merger.merge(where, found)
        self.merger.finish_file()
        return taken + self.summary.counts["filtered"] - filtered


def ingest(
    name: str,
    paths: Sequence[Path],
    *,
    language: str = "",
    is_sample: bool = False,
    options: ReadOptions | None = None,
    filters: Filters | None = None,
    progress: Progress = silent,
    publishing: Publishing = transaction.atomic,
) -> Ingest:
    """Creates or extends the collection. Without a language it keeps its own, at first English."""
    options, filters = options or ReadOptions(), filters or Filters()
    paths = [Path(path) for path in paths]
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    origin = one_line(", ".join(path.name for path in paths))

    check_chosen_columns(paths, options)
    with ingesting(name, origin, language, progress, publishing) as work:
        for number, path in enumerate(paths):

            def on_read(position: int, number: int = number) -> None:
                done = sum(sizes[:number]) + min(position, sizes[number])
                progress("Reading papers", done, sum(sizes))

            _take_path(work, path, options, filters, on_read)
        if work.merger.changed:
            # Once real papers have joined it, a collection is no longer all fiction.
            was_sample = work.collection.is_sample or not work.collection.revision
            work.collection.is_sample = was_sample and (is_sample or all(map(_is_sample, paths)))
        elif not work.collection.revision:
            left_out = work.summary.counts["filtered"]
            raise UserError(
                f"None of the {left_out:,} papers in {origin} passes the filters. Widen them."
                if left_out
                else f"There is no paper in {origin}, only deleted records."
            )
    return work


@contextmanager
def ingesting(
    name: str, origin: str, language: str, progress: Progress, publishing: Publishing
) -> Iterator[Ingest]:
    """Takes the collection's turn, and publishes the work if the block ends without an error."""
    check_name(name)
    with exclusively(work_path(name, "lock"), "another ingest", progress):
        collection = Collection.objects.filter(name=name).first() or Collection(name=name)
        with open_draft(collection, work_path(name, "draft")) as draft:
            summary = Summary()
            work = Ingest(collection, summary, Merger(draft, summary), IngestRecord(origin=origin))
            yield work

            progress("Saving papers", 0, 0)
            if work.merger.changed or language not in ("", collection.language):
                collection.language = language or collection.language
                collection.revision += 1
                draft.describe(collection)
                draft.move_to(papers_file(collection))
        with publishing():
            collection.save()
            work.record.collection = collection
            work.record.counts, work.record.notes = summary.counts, summary.notes
            work.record.save()


def _is_sample(path: Path) -> bool:
    """The shipped papers are fiction however they arrive."""
    shipped = (settings.FIXTURES / "sample").glob("*.jsonl")
    return any(filecmp.cmp(path, file, shallow=False) for file in shipped)


def _take_path(
    work: Ingest, path: Path, options: ReadOptions, filters: Filters, on_read: Callable[[int], None]
) -> None:
    skips = work.summary.notes["skipped"]
    skips_before, taken = len(skips), 0
    for source, entries in read_path(path, options, on_read):
        count = work.take(source.name, entries, filters)
        taken += count
        if count and not source.is_workbook and source.encoding == "cp1252" != options.encoding:
            reason = "it is not Unicode and was read as Windows-1252; check its accented letters"
            work.summary.note("warnings", source.name, reason=reason)
    if not taken:
        first = skips[skips_before] if len(skips) > skips_before else None
        why = f" The first thing skipped is {first.where}: {first.reason}" if first else ""
        raise UnreadableFileError(f"There is no paper in {path.name}.{why}")
