"""RIS, and the tagged plain text of Web of Science."""

import re
from collections.abc import Iterator

from search.readers import limits
from search.readers.columns import split_categories
from search.readers.dates import with_year
from search.readers.records import Entry, ReadOptions, Record
from search.readers.sources import Source

Tags = dict[str, list[str]]

RIS_LINE = re.compile(r"\ufeff?\s*([A-Z][A-Z0-9]|[a-z][a-z0-9](?=  -))\s{1,3}[-–—](?:\s|$)(.*)")
WEB_OF_SCIENCE_LINE = re.compile(r"\ufeff?([A-Z][A-Z0-9])(?: |$)(.*)")


def read_ris(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for where, tags in _records(source, RIS_LINE, "TY"):
        accession = _first(tags, "AN")
        yield Record(
            where,
            id=_first(tags, "ID") or (accession if accession.startswith("WOS:") else ""),
            title=_first(tags, "TI", "T1", "CT", "BT"),
            authors=_names(tags.get("AU") or tags.get("A1") or []),
            abstract=" ".join(tags.get("AB") or tags.get("N2") or []),
            date=with_year(_first(tags, "DA", "Y1", "PY"), _first(tags, "PY", "Y1")),
            url=_first(tags, "UR", "L2", "LK"),
            doi=_first(tags, "DO", "DI"),
        )


def read_web_of_science(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for where, tags in _records(source, WEB_OF_SCIENCE_LINE, "PT"):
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


def _names(lines: list[str]) -> str | list[str]:
    """Each author should have a line, but some programs put them all on one."""
    return lines[0] if len(lines) == 1 and ";" in lines[0] else lines


def _first(tags: Tags, *names: str) -> str:
    return next((value for name in names for value in tags.get(name, ()) if value), "")


def _records(source: Source, pattern: re.Pattern[str], opener: str) -> Iterator[tuple[str, Tags]]:
    """Each record's values by tag. A line without a tag continues the one before."""
    fields: list[tuple[str, list[str]]] = []
    where, size = "", 0
    for number, line in enumerate(source.lines(), 1):
        match = pattern.match(line)
        tag = match[1].upper() if match else ""
        if tag in (opener, "ER") and fields:
            yield where, _by_tag(fields)
            fields = []
        if tag == opener:
            where, size = source.line(number), 0
        elif not fields:
            continue
        size += len(line)
        if size > limits.RECORD_CHARACTERS:
            raise limits.oversized(where)
        if match:
            fields.append((tag, [match[2]]))
        else:
            fields[-1][1].append(line.rstrip())
    if fields:
        raise limits.truncated(where)


def _by_tag(fields: list[tuple[str, list[str]]]) -> Tags:
    tags: Tags = {}
    for tag, lines in fields:
        tags.setdefault(tag, []).append("\n".join(lines).strip())
    return tags
