"""OAI-PMH replies in the arXiv, arXivRaw and oai_dc formats."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from search.readers import identifiers
from search.readers.authors import Convention
from search.readers.limits import UnreadableFileError
from search.readers.records import Deleted, Entry, ReadOptions, Record, Skipped
from search.readers.sources import Source
from search.readers.xml_stream import Children, Element, elements, name, text


@dataclass
class Envelope:
    """What a reply says beside its records. `changes` has the day on which each last changed."""

    date: str = ""
    token: str = ""
    error: str = ""
    explanation: str = ""
    changes: list[str] = field(default_factory=list)


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    envelope = Envelope()
    yield from read_reply(source, envelope)
    if envelope.error:
        raise UnreadableFileError(
            f"{source.name} is an error reply from the server ({envelope.error}: "
            f"{envelope.explanation}). Correct the request and download it again."
        )


def read_reply(source: Source, envelope: Envelope) -> Iterator[Entry]:
    """The records. The envelope is complete once they have all been read."""
    for element in elements(source, ["record", "error", "responseDate", "resumptionToken"]):
        content = " ".join((element.text or "").split())
        match name(element):
            case "record":
                yield _entry(source.line(element.sourceline), Children(element), envelope)
            case "error":
                envelope.error, envelope.explanation = (
                    element.get("code", "error"),
                    content[:200].rstrip("."),
                )
            case "responsedate":
                envelope.date = content[:10]
            case "resumptiontoken":
                envelope.token = content


def _entry(where: str, record: Children, envelope: Envelope) -> Entry:
    if not record.all("header"):
        return Skipped(where, "the record has no header")
    header_element = record.all("header")[0]
    header = Children(header_element)
    envelope.changes.append(sys.intern(header.text("datestamp")[:10]))
    arxiv = identifiers.arxiv_id(header.text("identifier"))
    paper_id = arxiv or header.text("identifier")
    if header_element.get("status") == "deleted":
        return Deleted(where, paper_id)

    formats = [child for metadata in record.all("metadata") for child in metadata]
    if not formats or name(formats[0]) not in ("arxiv", "arxivraw", "dc"):
        return Skipped(where, "the record has no arXiv, arXivRaw or oai_dc metadata")
    fields = Children(formats[0])
    found = Record(where, id=paper_id, title=fields.text("title"), arxiv=arxiv)
    if name(formats[0]) == "dc":
        _read_dublin_core(found, fields, header)
    else:
        _read_arxiv(found, fields)
    return found


def _read_arxiv(record: Record, fields: Children) -> None:
    record.abstract = fields.text("abstract")
    record.categories = fields.text("categories").split()
    record.doi = fields.text("doi")
    # Only arXivRaw lists the versions; <created> may be the date of the latest.
    versions = fields.all("version")
    record.date = Children(versions[0]).text("date") if versions else fields.text("created")
    for authors in fields.all("authors"):
        record.authors = [_name(author) for author in authors] or text(authors)
    record.convention = Convention.GIVEN_FIRST


def _name(author: Element) -> str:
    return " ".join(Children(author).texts("forenames", "keyname", "suffix"))


def _read_dublin_core(record: Record, fields: Children, header: Children) -> None:
    record.authors = fields.texts("creator")
    # arXiv puts the submitter's comment in a second description.
    descriptions = fields.texts("description")
    record.abstract = next((item for item in descriptions if not item.startswith("Comment:")), "")
    record.date = min(fields.texts("date"), default="")
    addresses = fields.texts("identifier")
    record.doi = identifiers.doi(*addresses)
    if record.arxiv:
        # The set cs:cs:CL is the category cs.CL.
        sets = [spec for spec in header.texts("setspec") if spec.count(":") == 2]
        record.categories = [re.sub(r"^[^:]*:", "", spec).replace(":", ".") for spec in sets]
    else:
        record.url = next(filter(identifiers.web_address, addresses), "")
    record.categories = record.categories or fields.texts("subject")
