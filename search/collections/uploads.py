"""Uploaded files, kept from their preview until their ingest, and what the preview shows."""

import json
import re
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from jobs.errors import UserError
from search.collections.catalogue import incoming_folder
from search.collections.selection import Filters, select
from search.collections.summary import Note, Summary
from search.papers import Paper
from search.readers import formats
from search.readers.columns import ColumnsError
from search.readers.records import ReadOptions
from search.readers.sources import Source, open_sources

KEPT_SECONDS = 7 * 24 * 3600
FILES_PREVIEWED = 10
RECORDS_PREVIEWED = 5


@dataclass(frozen=True)
class Upload:
    token: str
    name: str
    language: str

    @property
    def folder(self) -> Path:
        return _folder(self.token)

    @property
    def paths(self) -> list[Path]:
        return sorted(self.folder.glob("*/*"))

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


@dataclass
class Preview:
    """How the start of one file is understood."""

    name: str
    format: str = ""
    columns: list[str] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    problem: str = ""
    needs_columns: bool = False
    in_archive: bool = False

    @property
    def is_refused(self) -> bool:
        """A zip may hold other things beside papers, so the ingest decides about its files."""
        return bool(self.problem) and not self.in_archive


def save_upload(name: str, language: str, files: Iterable[UploadedFile]) -> Upload:
    for old in incoming_folder().glob("upload-*"):
        if time.time() - old.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)

    upload = Upload(uuid.uuid4().hex, name, language)
    for number, file in enumerate(files):
        # Each has a folder of its own, since two may have one name.
        path = (
            upload.folder / f"{number:04}" / re.sub(r"[^\w .()+-]", "_", file.name or "file")[-60:]
        )
        path.parent.mkdir(parents=True)
        with path.open("wb") as target:
            target.writelines(file.chunks())
    (upload.folder / "upload.json").write_text(json.dumps([name, language]))
    return upload


def find_upload(token: str) -> Upload:
    try:
        return Upload(token, *json.loads((_folder(token) / "upload.json").read_text()))
    except FileNotFoundError:
        raise UserError("Those files have been added already, or discarded.") from None


def preview(upload: Upload, options: ReadOptions) -> list[Preview]:
    return list(islice(_previews(upload, options), FILES_PREVIEWED))


def _previews(upload: Upload, options: ReadOptions) -> Iterator[Preview]:
    for path in upload.paths:
        try:
            # A source can be read once, so its columns come from a second opening.
            openings = open_sources(path, options.encoding), open_sources(path, options.encoding)
            for source, twin in zip(*openings, strict=True):
                yield _preview(source, twin, options)
        except UserError as error:
            yield Preview(path.name, problem=str(error))


def _preview(source: Source, twin: Source, options: ReadOptions) -> Preview:
    shown, summary = Preview(source.name, in_archive=source.in_archive), Summary()
    try:
        format = formats.recognise(source)
        shown.format = format.name
        shown.columns = [name for name in format.columns(twin, options) if name]
        entries = islice(formats.read_entries(format, source, options), RECORDS_PREVIEWED)
        found = select(entries, Filters(), summary)
        shown.papers = [paper for _, paper in found if isinstance(paper, Paper)]
    except ColumnsError as error:
        shown.problem, shown.needs_columns = f"{error.problem} Choose the columns below.", True
    except UserError as error:
        shown.problem = str(error)
    shown.notes = summary.notes["skipped"] + summary.notes["warnings"]
    if not shown.papers and not shown.notes and not shown.problem:
        shown.problem = f"There is no paper in {source.name}."
    return shown


def _folder(token: str) -> Path:
    return incoming_folder() / f"upload-{token}"
