"""XML with one <article> element for each paper, as the thesis's corpus and DBLP have it."""

from collections.abc import Iterator

from search.readers.columns import split_categories
from search.readers.records import Entry, ReadOptions, Record
from search.readers.sources import Source
from search.readers.xml_stream import Children, elements, text

RECORDS = ("article", "inproceedings", "incollection", "book", "phdthesis", "mastersthesis")


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for element in elements(source, RECORDS if "<dblp" in source.opening else RECORDS[:1]):
        article = Children(element)
        authors = _items(article, "author", "authors")
        categories = _items(article, "category", "categories")
        yield Record(
            source.line(element.sourceline),
            id=article.text("id") or element.get("id") or element.get("key", ""),
            title=article.text("title"),
            authors=authors[0] if len(authors) == 1 else authors,
            abstract=article.text("abstract"),
            categories=[name for item in categories for name in split_categories(item)],
            date=article.text("date", "year"),
            url=article.text("ee", "url"),
            doi=article.text("doi"),
        )


def _items(article: Children, singular: str, plural: str) -> list[str]:
    """Items are repeated, or wrapped in a list, or written in one element."""
    wrapped = [item for wrapper in article.all(plural) for item in list(wrapper) or [wrapper]]
    return [
        " ".join(item.itertext()) if len(item) else text(item)
        for item in article.all(singular) + wrapped
    ]
