"""Fetches an arXiv set page by page into a folder, and then ingests all the pages at once."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path

from django.conf import settings
from django.db import transaction

from jobs.errors import UserError
from jobs.progress import Progress, silent
from search.collections.arxiv import RESUME, Client
from search.collections.catalogue import check_name, exclusively, work_path
from search.collections.ingest import Ingest, Publishing, ingesting
from search.collections.selection import Filters
from search.disk import flush
from search.models import Collection
from search.readers.limits import UnreadableFileError
from search.readers.oai import Envelope, read_reply
from search.readers.records import Entry, Record
from search.readers.sources import open_sources

# The only format that has the date of a paper's first version.
METADATA_FORMAT = "arXivRaw"
RESTARTS = 3
# This many records in order of their last change show that the server lists them that way.
ORDER_EVIDENCE = 1000
PHYSICS = re.compile(r"astro-ph|cond-mat|gr-qc|hep-\w+|math-ph|nlin|nucl-\w+|physics|quant-ph")


@dataclass(frozen=True)
class Request:
    """The dates are days on which records last changed. A limit of 0 is none."""

    set: str
    since: str = ""
    until: str = ""
    limit: int = 0


@dataclass
class Position:
    """How far a harvest has come. It is saved after each page."""

    request: dict[str, str | int]
    since: str
    began: str = ""
    token: str = ""
    papers_by_page: list[int] = field(default_factory=list)
    pages_before_rewind: int = 0
    last_change: str = ""
    in_order: bool = True
    is_complete: bool = False

    @property
    def papers(self) -> int:
        return sum(self.papers_by_page)


def set_spec(text: str) -> str:
    """The set that is meant, which may be written as a category: cs.AI is cs:cs:AI."""
    if not re.fullmatch(r"[A-Za-z-]{2,30}((:[A-Za-z-]{2,30}){0,2}|\.[A-Za-z-]{2,30})", text):
        raise UserError(f"{text[:60]!r} is not an arXiv set. Write it as cs, cs.IR or cs:cs:IR.")
    if ":" in text or text == "physics":
        return text
    archive, _, subject = text.partition(".")
    if PHYSICS.fullmatch(archive):
        return f"physics:{archive}:{subject}".rstrip(":")
    return f"{archive}:{archive}:{subject}" if subject else archive


def harvest(
    name: str,
    request: Request,
    *,
    address: str = "",
    progress: Progress = silent,
    publishing: Publishing = transaction.atomic,
) -> Ingest:
    """Without a first day, it goes on from where the collection's last whole harvest ended."""
    check_name(name)
    if request.since and request.until and request.since > request.until:
        raise UserError(f"The first day, {request.since}, is after the last, {request.until}.")
    folder = work_path(name, "harvest")

    with exclusively(work_path("arXiv", "connection"), "another harvest", progress):
        position = _resume(folder, request) or _begin(folder, name, request)

        def on_wait(reason: str) -> None:
            progress(reason or "Fetching papers", position.papers, request.limit)

        client = Client(address or settings.ARXIV_URL, work_path("arXiv", "next"), on_wait)
        with closing(client):
            _fetch_pages(client, folder, request, position)

        with ingesting(name, f"arXiv set {request.set}", "", progress, publishing) as work:
            work.take("arXiv", _newest_first(folder, position, progress), Filters())
            if not work.merger.changed and not work.collection.revision:
                shutil.rmtree(folder)
                raise UserError(f"arXiv has no papers in the set {request.set} for those days.")
            work.collection.is_sample &= not work.merger.changed
            _remember(work.collection, request, position)
        shutil.rmtree(folder)
    return work


def _resume(folder: Path, request: Request) -> Position | None:
    try:
        position = Position(**json.loads((folder / "position.json").read_text()))
    except (OSError, ValueError):
        return None
    return position if position.request == asdict(request) else None


def _begin(folder: Path, name: str, request: Request) -> Position:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    collection = Collection.objects.filter(name=name).first()
    reached = collection.harvested.get(request.set, "") if collection else ""
    goes_on = not request.until or reached <= request.until
    return Position(asdict(request), since=request.since or (reached if goes_on else ""))


def _remember(collection: Collection, request: Request, position: Position) -> None:
    """Notes the day up to which the set is whole, unless this harvest left something out."""
    before = collection.harvested.get(request.set, "")
    is_cut_short = not position.is_complete or 0 < request.limit < position.papers
    if not is_cut_short and (not before or request.since <= before):
        reached = min(position.began, request.until or position.began)
        collection.harvested[request.set] = max(before, reached)


def _fetch_pages(client: Client, folder: Path, request: Request, position: Position) -> None:
    restarts = 0
    tokens: set[str] = set()
    while not position.is_complete and not 0 < request.limit <= position.papers:
        page = _page(folder, len(position.papers_by_page))
        client.fetch(_query(request, position), page)
        envelope, papers = _inspect(page)

        if envelope.error == "badResumptionToken" and restarts < RESTARTS:
            restarts, tokens = restarts + 1, set()
            _rewind(position)
        elif envelope.error not in ("", "noRecordsMatch"):
            raise UserError(
                f"arXiv refused the request ({envelope.error}: {envelope.explanation}). "
                "Check the set and the dates."
            )
        elif envelope.token in tokens:
            raise UserError(f"arXiv sends the same page again and again. {RESUME}")
        else:
            tokens.add(envelope.token)
            _advance(position, envelope, papers)
            flush(page)
        (folder / "position.new").write_text(json.dumps(asdict(position)))
        (folder / "position.new").replace(folder / "position.json")


def _query(request: Request, position: Position) -> dict[str, str]:
    if position.token:
        return {"verb": "ListRecords", "resumptionToken": position.token}
    query = {"verb": "ListRecords", "metadataPrefix": METADATA_FORMAT, "set": request.set}
    days = {"from": position.since, "until": request.until}
    return query | {key: day for key, day in days.items() if day}


def _inspect(page: Path) -> tuple[Envelope, int]:
    envelope = Envelope()
    try:
        papers = sum(isinstance(entry, Record) for entry in _entries(page, envelope))
    except UnreadableFileError as error:
        raise UserError(f"arXiv's reply is cut short or is not XML. {RESUME}") from error
    if not envelope.date:
        raise UserError(f"The server's reply is not OAI-PMH. {RESUME}")
    return envelope, papers


def _advance(position: Position, envelope: Envelope, papers: int) -> None:
    days = [position.last_change, *envelope.changes]
    position.in_order &= days == sorted(days)
    position.last_change = days[-1]
    position.began = position.began or envelope.date
    position.papers_by_page.append(papers)
    position.token, position.is_complete = envelope.token, not envelope.token


def _rewind(position: Position) -> None:
    """Tokens expire at midnight UTC. The list is asked for anew, from as late a day as is safe."""
    is_limited = bool(position.request["limit"])  # Papers fetched twice would count twice.
    if position.in_order and position.papers >= ORDER_EVIDENCE and not is_limited:
        position.since = position.last_change
        position.pages_before_rewind = len(position.papers_by_page)
    else:
        del position.papers_by_page[position.pages_before_rewind :]
    position.token, position.last_change = "", ""


def _newest_first(folder: Path, position: Position, progress: Progress) -> Iterator[Entry]:
    """The last page comes first, because of two records of one paper the first one counts."""
    pages = len(position.papers_by_page)
    limit = int(position.request["limit"]) or position.papers
    for number in reversed(range(pages)):
        progress("Reading papers", pages - 1 - number, pages)
        room = limit - sum(position.papers_by_page[:number])
        for entry in _entries(_page(folder, number), Envelope()):
            room -= isinstance(entry, Record)
            if room < 0:
                break
            yield entry


def _entries(page: Path, envelope: Envelope) -> Iterator[Entry]:
    for source in open_sources(page, encoding="utf-8"):
        yield from read_reply(source, envelope)


def _page(folder: Path, number: int) -> Path:
    return folder / f"page {number + 1}"
