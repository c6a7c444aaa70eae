"""The working copy of a collection's papers, which becomes its next revision."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from jobs.errors import UserError
from search.collections import storage
from search.collections.duplicates import conflict, likeness, record_hash
from search.collections.storage import COLUMNS
from search.disk import flush
from search.models import Collection
from search.papers import Paper

CATEGORIES_COUNTED = 200
CANDIDATES = 100


@dataclass(frozen=True, slots=True)
class Stored:
    number: int
    origin: str
    paper: Paper


class Draft:
    """Papers are numbered in the order in which they were added."""

    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path, self.database = path, database
        self.last_number: int = (
            database.execute("SELECT max(number) FROM papers").fetchone()[0] or 0
        )

    def add(self, paper: Paper, origin: str = "") -> bool:
        """Adds the paper, unless its id is taken."""
        cursor = self.database.execute(
            "INSERT OR IGNORE INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self.last_number + 1, likeness(paper), origin, *storage.to_row(paper)),
        )
        self.last_number += cursor.rowcount
        return cursor.rowcount == 1

    def replace(self, number: int, paper: Paper) -> None:
        self.database.execute(
            f"UPDATE papers SET (likeness, {COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
            "WHERE number = ?",
            (likeness(paper), *storage.to_row(paper), number),
        )

    def remove(self, number: int) -> None:
        self.database.execute("DELETE FROM papers WHERE number = ?", (number,))

    def get(self, paper_id: str) -> Stored | None:
        return next(iter(self._select("id = ?", paper_id)), None)

    def alike(self, paper: Paper, up_to: int) -> Iterator[tuple[str, Stored]]:
        """Papers numbered up to this that share a mark with the given one, and the mark's name."""
        marks = (
            ("arXiv id", "arxiv != '' AND arxiv = ?", paper.arxiv),
            ("DOI", "doi != '' AND doi = ?", paper.doi),
            ("title and authors", "likeness = ?", likeness(paper)),
        )
        for mark, condition, value in marks:
            if value:
                for stored in self._select(f"{condition} AND number <= ?", value, up_to):
                    if mark != "title and authors" or not conflict(stored.paper, paper):
                        yield mark, stored

    def earlier_match(self, paper: Paper) -> tuple[str, Stored] | None:
        """The paper that this very record was once found to be, however it has changed since."""
        query = "SELECT mark, id FROM matches WHERE record = ?"
        row = self.database.execute(query, (record_hash(paper),)).fetchone()
        stored = row and self.get(row[1])
        return (row[0], stored) if stored else None

    def remember_match(self, paper: Paper, mark: str, paper_id: str) -> None:
        self.database.execute(
            "INSERT OR REPLACE INTO matches VALUES (?, ?, ?)",
            (record_hash(paper), mark, paper_id),
        )

    def describe(self, collection: Collection) -> None:
        """Sets the counts that the collection's page shows."""
        years: Counter[int] = Counter()
        categories: Counter[str] = Counter()
        collection.size = collection.missing_abstracts = 0
        for year, names, is_missing in self.database.execute(
            "SELECT substr(date, 1, 4), categories, abstract = '' FROM papers"
        ):
            collection.size += 1
            collection.missing_abstracts += is_missing
            if year:
                years[int(year)] += 1
            for name in storage.split(names):
                categories[name] += 1
        collection.years = sorted(years.items())
        collection.categories = categories.most_common(CATEGORIES_COUNTED)

    def move_to(self, target: Path) -> None:
        """Puts the file in its place, safely on disk before any row names it."""
        self.database.commit()
        self.database.close()
        flush(self.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        self.path.replace(target)
        flush(target.parent)
        flush(target.parent.parent)

    def _select(self, condition: str, *values: object) -> list[Stored]:
        rows = self.database.execute(
            f"SELECT number, origin, {COLUMNS} FROM papers WHERE {condition} "
            f"ORDER BY number LIMIT {CANDIDATES}",
            values,
        )
        return [Stored(row[0], row[1], storage.from_row(row[2:])) for row in rows]


@contextmanager
def open_draft(collection: Collection, path: Path) -> Iterator[Draft]:
    """A copy of the collection's papers at this path. The caller holds the collection's lock."""
    current = storage.papers_file(collection)
    # The revision before was kept for whoever was reading it at the switch.
    for stale in {path, *collection.folder.glob("papers-*.sqlite3")} - {current}:
        stale.unlink(missing_ok=True)
    try:
        if collection.revision:
            shutil.copyfile(current, path)
        with closing(sqlite3.connect(path)) as database:
            # A draft is thrown away after any failure, so it needs no journal.
            database.executescript(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                "PRAGMA cache_size = -100000;" + storage.SCHEMA
            )
            yield Draft(path, database)
    except (OSError, sqlite3.OperationalError) as error:
        raise UserError(
            f"The papers could not be stored in {path.parent} ({error}). The collection is "
            "unchanged. Check that the disk has room, and try again."
        ) from error
    finally:
        path.unlink(missing_ok=True)
