"""From a selection to the files of an export."""

from collections.abc import Iterator
from pathlib import Path

from analysis.anomalies.flags import find_flags
from analysis.dataset import Dataset, load
from analysis.exports import tables as long
from analysis.exports.builds import DOWNLOADS
from analysis.exports.bundle import write_bundle
from analysis.exports.codebook import codebook
from analysis.exports.events import event_chunks
from analysis.exports.formats import csv_member, write_chunks, write_spss, write_xlsx, write_zip
from analysis.exports.table import Table
from analysis.exports.wide import wide_table
from analysis.selection import Selection
from jobs.progress import Progress, silent


class Export:
    def __init__(self, selection: Selection, progress: Progress = silent) -> None:
        self._dataset = load(selection, progress)
        self._flags = find_flags(self._dataset)
        self._progress = progress

    def tables(self, with_ids: bool = False) -> list[Table]:
        participants = long.participant_table(self._dataset, self._flags, with_ids)
        tables = participants, *_measured(self._dataset)
        return [table.marked(self._dataset.selection.mode) for table in tables]

    def with_codebook(self, with_ids: bool) -> list[Table]:
        tables = self.tables(with_ids)
        return [*tables, codebook(self._dataset, tables).marked(self._dataset.selection.mode)]

    def write(self, kind: str, folder: Path, with_ids: bool) -> Path:
        """One of `DOWNLOADS`."""
        dataset, path = self._dataset, folder / DOWNLOADS[kind].file
        self._progress(f"Writing {path.name}", 0, 0)
        if kind == "csv":
            write_zip(path, map(csv_member, self.with_codebook(with_ids)))
        elif kind == "xlsx":
            write_xlsx(self.with_codebook(with_ids), path)
        elif kind == "spss":
            mode, slug = dataset.selection.mode, dataset.selection.study.slug
            write_spss(wide_table(dataset).marked(mode), path, f"{mode.capitalize()} data: {slug}")
        elif kind == "events":
            write_chunks(path, event_chunks(dataset, self._progress))
        else:
            write_bundle(dataset, self.tables(), path, kind == "public", self._progress)
        return path

    def write_all(self, folder: Path, with_ids: bool) -> Iterator[Path]:
        """The CSV tables as plain files, and every other download."""
        for name, chunks in map(csv_member, self.with_codebook(with_ids)):
            write_chunks(folder / name, chunks)
            yield folder / name
        # The workbook comes last, since only it can be refused for its size.
        for kind in ("spss", "events", "bundle", "public", "xlsx"):
            yield self.write(kind, folder, with_ids)


def _measured(dataset: Dataset) -> list[Table]:
    return [
        *long.tidy_tables(dataset),
        wide_table(dataset),
        long.answer_table(dataset),
        long.mark_table(dataset),
        long.step_table(dataset),
        long.saved_table(dataset),
    ]
