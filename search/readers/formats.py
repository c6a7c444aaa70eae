"""Recognises a file's format from its content, and hands it to that format's reader."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from search.readers import articles, atom, json_records, oai, spreadsheets, tagged
from search.readers.columns import ColumnsError, simple
from search.readers.date_order import with_date_order
from search.readers.limits import UnreadableFileError
from search.readers.records import Entry, ReadOptions, Skipped
from search.readers.sources import NotTextError, Source, open_sources

KNOWN_FORMATS = "JSON, XML (<article>, OAI-PMH or Atom), BibTeX, RIS, PubMed, CSV, TSV or XLSX"
SERVER_ERROR = re.compile(
    r"rate exceeded|retry after|too many requests|service unavailable|forbidden|not found"
    r"|bad gateway|server error|access denied",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source, ReadOptions], Iterator[Entry]]
    columns: Callable[[Source, ReadOptions], list[str]] = lambda source, options: []


def _read_bibtex(source: Source, options: ReadOptions) -> Iterator[Entry]:
    from search.readers import bibtex  # Its parser is slow to import.

    return bibtex.read(source, options)


TABLE = Format("Table", spreadsheets.read, spreadsheets.column_names)
JSON = Format("JSON", json_records.read, json_records.key_names)
XML_FORMATS = {
    "oai-pmh": Format("OAI-PMH", oai.read),
    "feed": Format("Atom", atom.read),
    "article": Format("XML articles", articles.read),
    "dblp": Format("DBLP XML", articles.read),
}
# An abstract may quote anything, so the format whose sign comes first wins.
SIGNS = {
    r"^[ \t]*(\{\s*[\"}]|\[\s*[\[{\]])": JSON,
    r"^[ \t]*@\s*[A-Za-z][A-Za-z ]*[{(]": Format("BibTeX", _read_bibtex),
    r"^[ \t]*(TY|ty)\s{1,3}[-–—]": Format("RIS", tagged.read_ris),
    r"^(FN .*\nVR |PT [A-Z]\n)": Format("Web of Science text", tagged.read_web_of_science),
    r"^PMID[-–—]\s\d": Format("PubMed", tagged.read_pubmed),
    r"(?i)^(.{0,2000}[,;\t|])?\"?(title|abstract)\"?([,;\t|]|$)": TABLE,
}


def recognise(source: Source) -> Format:
    if source.is_workbook:
        return TABLE
    opening = source.opening.lstrip()
    if not opening:
        raise NotTextError(f"{source.name} is empty.")
    is_html = re.match(r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)", opening)
    if (is_html or "\n" not in opening.strip()) and len(opening) < 5000:
        _refuse_server_error(source, opening, bool(is_html))
    if is_html:
        raise NotTextError(f"{source.name} is a web page, not {KNOWN_FORMATS}.")
    if opening.startswith("<"):
        if "<PubmedArticle" in opening:
            raise NotTextError(f"{source.name} is PubMed's XML. Save in the PubMed format instead.")
        if match := re.search(r"(?i)<(?:\w+:)?(oai-pmh|feed|article|dblp)[\s>]", opening):
            return XML_FORMATS[match[1].lower()]
        raise NotTextError(f"{source.name} is XML without <article>, OAI-PMH or Atom records.")
    found = [
        (match.start(), format)
        for sign, format in SIGNS.items()
        if (match := re.search(sign, opening, re.MULTILINE))
    ]
    return min(found, key=lambda pair: pair[0], default=(0, TABLE))[1]


def _refuse_server_error(source: Source, text: str, is_html: bool) -> None:
    words = " ".join(re.sub(r"<[^>]*>", " ", text).split())
    if SERVER_ERROR.search(words) and (is_html or len(words) < 200) and '"title"' not in words:
        raise UnreadableFileError(
            f"{source.name} is a server's error reply ({words[:120]!r}), and holds no papers. "
            "Wait a while, and download it again."
        )


def read_path(
    path: Path, options: ReadOptions, on_read: Callable[[int], None] = lambda position: None
) -> Iterator[tuple[Source, Iterator[Entry]]]:
    """Each file at the path, with its entries, which must be read before the next file's."""
    for source in open_sources(path, options.encoding, on_read):
        yield source, _entries(source, options)


def check_chosen_columns(paths: Sequence[Path], options: ReadOptions) -> None:
    """A column that the user names must be in some file, though not in all of them."""
    chosen = [name for name in options.columns.values() if name]
    if not chosen or not all(path.is_file() for path in paths):  # A pipe can be read only once.
        return
    found: list[str] = []
    for path in paths:
        for source in open_sources(path, options.encoding):
            with suppress(NotTextError):
                found += recognise(source).columns(source, options)
    for name in chosen:
        if simple(name) not in map(simple, found):
            raise ColumnsError(f"No file has a column {name!r}.", list(dict.fromkeys(found)))


def read_entries(format: Format, source: Source, options: ReadOptions) -> Iterator[Entry]:
    return with_date_order(format.read(source, options), options.date_order)


def _entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    try:
        yield from read_entries(recognise(source), source, options)
    except (NotTextError, ColumnsError) as error:
        # A zip may hold a read-me or a PDF beside the papers.
        if not source.in_archive:
            raise
        yield Skipped(source.name, str(error))
