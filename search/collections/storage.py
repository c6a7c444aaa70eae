"""A collection's papers, in one SQLite file for each revision.

A published file never changes. An ingest edits a copy, and one update of the collection's row
switches to it, so the main database is not locked meanwhile and a crash leaves no trace.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from jobs.errors import UserError
from search.models import Collection
from search.papers import Paper

COLUMNS = "id, title, authors, abstract, categories, date, url, doi, arxiv"
PUBLIC_KEYS = ("id", "title", "authors", "abstract", "categories", "date", "url")
# Joins authors and categories, which hold no line ends.
JOINER = "\n"

# `likeness` is a hash of title and authors. `origin` names the file of a paper that had no id.
# `matches` says which paper a record was found to be, where its id does not, and by which mark.
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS papers (
    number INTEGER PRIMARY KEY, likeness, origin, {COLUMNS}, UNIQUE (id)
);
CREATE INDEX IF NOT EXISTS by_likeness ON papers (likeness);
CREATE INDEX IF NOT EXISTS by_doi ON papers (doi) WHERE doi != '';
CREATE INDEX IF NOT EXISTS by_arxiv ON papers (arxiv) WHERE arxiv != '';
CREATE TABLE IF NOT EXISTS matches (record INTEGER PRIMARY KEY, mark, id);
"""


def papers_file(collection: Collection) -> Path:
    return collection.folder / f"papers-{collection.revision}.sqlite3"


def read_papers(collection: Collection) -> Iterator[Paper]:
    """The papers of the revision that this object names, in the order in which they came."""
    path = papers_file(collection)
    if not path.exists():
        raise UserError(
            f"The papers of {collection.name!r} have changed meanwhile, or {path} is missing. "
            "Try again."
        )
    uri = f"{path.resolve().as_uri()}?immutable=1"
    with closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as database:
        yield from map(from_row, database.execute(f"SELECT {COLUMNS} FROM papers ORDER BY number"))


def to_row(paper: Paper) -> tuple[str, ...]:
    authors, categories = JOINER.join(paper.authors), JOINER.join(paper.categories)
    rest = (paper.date, paper.url, paper.doi, paper.arxiv)
    return (paper.id, paper.title, authors, paper.abstract, categories, *rest)


def from_row(row: Sequence[Any]) -> Paper:
    paper_id, title, authors, abstract, categories, *rest = row
    return Paper(paper_id, title, split(authors), abstract, split(categories), *rest)


def split(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(JOINER)) if joined else ()


def json_lines(collection: Collection) -> Iterator[str]:
    for paper in read_papers(collection):
        yield (
            json.dumps({key: getattr(paper, key) for key in PUBLIC_KEYS}, ensure_ascii=False) + "\n"
        )
