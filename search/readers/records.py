"""What readers yield, and how a record becomes a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from search.papers import Paper
from search.readers import identifiers
from search.readers.authors import Convention, author_names
from search.readers.text import clean_text, one_line

NO_ABSTRACT = {"no abstract available", "no abstract", "n/a", "na", "nan", "null", "none", "-"}


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps a field to the column or key that holds it, or to "" for none."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str = ""
    date_order: str = ""


@dataclass(slots=True)
class Record:
    """A paper's fields as its file writes them. Authors are one string or one string each."""

    where: str
    id: str = ""
    title: str = ""
    authors: str | Sequence[str] = ()
    abstract: str = ""
    categories: Sequence[str] = ()
    date: str = ""
    url: str = ""
    doi: str = ""
    arxiv: str = ""
    convention: Convention = Convention.ANY
    date_order: str = ""


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    reason: str


@dataclass(frozen=True, slots=True)
class Deleted:
    """The repository has withdrawn the paper with this id."""

    where: str
    id: str


Entry = Record | Skipped | Deleted


def to_paper(record: Record, date: str) -> Paper:
    """The record tidied, with the parsed date. Its id is empty if its file gives none."""
    abstract = clean_text(record.abstract)
    if len(abstract) < 30 and abstract.lower().strip("[].") in NO_ABSTRACT:
        abstract = ""
    paper_id = one_line(record.id)
    doi = identifiers.doi(record.doi, paper_id, record.url)
    arxiv = identifiers.arxiv_id(record.arxiv, paper_id, record.url, record.doi)
    url = identifiers.web_address(record.url)
    if not url and record.arxiv and arxiv:
        url = f"https://arxiv.org/abs/{arxiv}"
    elif not url and doi:
        url = identifiers.doi_address(doi)
    return Paper(
        id=paper_id,
        title=clean_text(record.title),
        authors=author_names(record.authors, record.convention),
        abstract=abstract,
        categories=tuple(dict.fromkeys(filter(None, map(one_line, record.categories)))),
        date=date,
        url=url,
        doi=doi,
        arxiv=arxiv,
    )
