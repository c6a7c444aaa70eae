"""Replies of arXiv's Atom API."""

from collections.abc import Iterator

from search.readers.identifiers import arxiv_id
from search.readers.limits import UnreadableFileError
from search.readers.records import Entry, ReadOptions, Record
from search.readers.sources import Source
from search.readers.xml_stream import Children, elements


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for element in elements(source, ["entry"]):
        entry = Children(element)
        address = entry.text("id")
        if entry.text("title") == "Error" and not arxiv_id(address):
            raise UnreadableFileError(
                f"{source.name} is an error reply from arXiv: {entry.text('summary')[:200]}. "
                "Correct the query and download it again."
            )
        arxiv = arxiv_id(address)
        links = [link.get("href", "") for link in entry.all("link")]
        yield Record(
            source.line(element.sourceline),
            id=arxiv or address,
            title=entry.text("title"),
            authors=[Children(author).text("name") for author in entry.all("author")],
            abstract=entry.text("summary", "content"),
            categories=[term.get("term", "") for term in entry.all("primary_category", "category")],
            date=entry.text("published", "updated"),
            url="" if arxiv else next(iter(links), address),
            doi=entry.text("doi"),
            arxiv=arxiv,
        )
