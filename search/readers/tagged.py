"""RIS, and the tagged plain text of Web of Science and of PubMed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from search.readers import limits
from search.readers.columns import split_categories
from search.readers.dates import with_year
from search.readers.limits import UnreadableFileError
from search.readers.records import Entry, ReadOptions, Record
from search.readers.sources import Source

Tags = dict[str, list[str]]


@dataclass(frozen=True)
class Syntax:
    line: re.Pattern[str]
    opener: str
    closer: str | None


RIS = Syntax(
    re.compile(
        r"\ufeff?\s*([A-Z][A-Z0-9]|[a-z][a-z0-9](?=  -))(?:\s{1,3}[-–—](?:\s|$)(.*)|(?<=ER)\s*$)"
    ),
    opener="TY",
    closer="ER",
)
WEB_OF_SCIENCE = Syntax(re.compile(r"\ufeff?([A-Z][A-Z0-9])(?: |$)(.*)"), "PT", "ER")
PUBMED = Syntax(re.compile(r"\ufeff?(?=.{4}[-–—])([A-Z]{2,4})\s*[-–—](.*)"), "PMID", None)
FILE_TAGS = ("FN", "VR", "EF")


def read_ris(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for where, tags in _records(source, RIS):
        accession = _first(tags, "AN")
        yield Record(
            where,
            id=_first(tags, "ID") or (accession if accession.startswith("WOS:") else ""),
            title=_first(tags, "TI", "T1", "CT", "BT"),
            authors=tags.get("AU") or tags.get("A1") or [],
            abstract=" ".join(tags.get("AB") or tags.get("N2") or []),
            date=with_year(_first(tags, "DA", "Y1", "PY"), _first(tags, "PY", "Y1")),
            url=_first(tags, "UR", "L2", "LK"),
            doi=_first(tags, "DO", "DI"),
        )


def read_web_of_science(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for where, tags in _records(source, WEB_OF_SCIENCE):
        yield Record(
            where,
            id=_first(tags, "UT"),
            title=_first(tags, "TI"),
            authors=_first(tags, "AF", "AU", "CA").split("\n"),
            abstract=_first(tags, "AB"),
            categories=split_categories(_first(tags, "WC", "SC")),
            date=with_year(_first(tags, "PD"), _first(tags, "PY")),
            doi=_first(tags, "DI"),
        )


def read_pubmed(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for where, tags in _records(source, PUBMED):
        pmid = _first(tags, "PMID")
        yield Record(
            where,
            id=pmid,
            title=_first(tags, "TI", "BTI"),
            authors=tags.get("FAU", []) + tags.get("CN", []) or "; ".join(tags.get("AU", [])),
            abstract=_first(tags, "AB"),
            date=_first(tags, "DP"),
            url=pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
            doi=next((text for text in tags.get("AID", []) if text.endswith("[doi]")), ""),
        )


def _first(tags: Tags, *names: str) -> str:
    return next((value for name in names for value in tags.get(name, ()) if value), "")


def _records(source: Source, syntax: Syntax) -> Iterator[tuple[str, Tags]]:
    """Each record's values by tag. A line without a tag continues the one before."""
    fields: list[tuple[str, list[str]]] = []
    where, size, is_opened = "", 0, False
    for number, line in enumerate(source.lines(), 1):
        match = syntax.line.match(line)
        tag = match[1].upper() if match else ""
        if fields and (tag == syntax.closer or (tag == syntax.opener and is_opened)):
            yield where, _by_tag(fields)
            fields = []
        if not fields:
            # Any tag of a record begins one, so that a record without its opener is not lost.
            if not match or tag in (syntax.closer, *FILE_TAGS):
                continue
            where, size, is_opened = source.line(number), 0, False
        is_opened |= tag in (syntax.opener, "TI")
        size += len(line)
        if size > limits.RECORD_CHARACTERS:
            raise limits.oversized(where)
        if match:
            fields.append((tag, [match[2] or ""]))
        else:
            fields[-1][1].append(line.rstrip())
    if fields and is_opened and syntax.closer:
        raise UnreadableFileError(
            f"{where}: the last record has no {syntax.closer} line, so the file seems to be "
            "truncated. Export it again or, if it is whole, add that line."
        )
    if fields:
        yield where, _by_tag(fields)


def _by_tag(fields: list[tuple[str, list[str]]]) -> Tags:
    tags: Tags = {}
    for tag, lines in fields:
        tags.setdefault(tag, []).append("\n".join(lines).strip())
    return tags
