"""Decides, record by record, whether a paper is new, an update or a duplicate."""

import json
from dataclasses import replace

from search.collections import duplicates, storage
from search.collections.draft import Draft, Stored
from search.collections.summary import Outcome, Summary
from search.papers import Paper

# Kept in tables, not in memory, as there may be millions of each.
WORKING_TABLES = """
CREATE TEMP TABLE touched (number INTEGER PRIMARY KEY, file INTEGER, given_id TEXT);
CREATE TEMP TABLE waiting (place TEXT, paper TEXT);
CREATE TEMP TABLE withdrawn (id TEXT PRIMARY KEY);
"""


class Merger:
    """Within one ingest the first record of a paper counts, and later ones only fill its gaps.

    That makes a second ingest of the same files change nothing.
    """

    def __init__(self, draft: Draft, summary: Summary) -> None:
        self.draft, self.summary, self.database = draft, summary, draft.database
        self.database.executescript(WORKING_TABLES)
        self.before_ingest = self.before_file = draft.last_number
        self.file_number, self.file_name = 0, ""
        self.changed = self.any_withdrawn = False

    def start_file(self, name: str) -> None:
        self.file_number, self.file_name = self.file_number + 1, name
        self.before_file = self.draft.last_number

    def merge(self, where: str, paper: Paper) -> None:
        if not paper.id:
            self._merge_without_id(where, paper)
        elif self.any_withdrawn and self._is_withdrawn(paper.id):
            self.summary.note("skipped", where, paper.title, "its repository has deleted it")
        elif not self.before_file and self._add(where, paper):
            return  # The first file of a new collection has nothing to be compared with.
        elif self.draft.earlier_match(paper):
            self._postpone(where, paper)
        elif stored := self._same_id(paper):
            self._absorb(where, paper, "id", stored, may_revise=True)
        elif self._lookalike(paper, self.before_file):
            self._postpone(where, paper)
        else:
            self._add_under_free_id(where, paper)

    def finish_file(self) -> None:
        for where, row in self.database.execute("SELECT * FROM waiting ORDER BY rowid"):
            paper = storage.from_row(json.loads(row))
            match = self.draft.earlier_match(paper)
            if not match or not self._is_free(match[1], paper):
                stored = self._same_id(paper)
                match = ("id", stored) if stored else self._lookalike(paper, self.before_file)
            if match:
                self._absorb(where, paper, *match, may_revise=False)
                self.draft.remember_match(paper, match[0], match[1].paper.id)
            else:
                self._add_under_free_id(where, paper)
        self.database.execute("DELETE FROM waiting")

    def withdraw(self, where: str, paper_id: str) -> None:
        stored = self.draft.get(paper_id)
        if stored and not self._is_untouched(stored):
            return
        self.database.execute("INSERT OR IGNORE INTO withdrawn VALUES (?)", (paper_id,))
        self.any_withdrawn = True
        if stored:
            self.draft.remove(stored.number)
            self.changed = True
            self.summary.note("deleted", where, stored.paper.title, "its repository deleted it")

    def _postpone(self, where: str, paper: Paper) -> None:
        """The record resembles a paper with another id, which may yet come up in this file."""
        row = json.dumps(storage.to_row(paper))
        self.database.execute("INSERT INTO waiting VALUES (?, ?)", (where, row))

    def _merge_without_id(self, where: str, paper: Paper) -> None:
        match = self.draft.earlier_match(paper) or self._lookalike(paper, self.draft.last_number)
        own_id = paper.arxiv or paper.doi or duplicates.content_id(paper)
        mark = "arXiv id" if paper.arxiv else "DOI" if paper.doi else "title and authors"
        if not match and not self._add(where, replace(paper, id=own_id), origin=self.file_name):
            stored = self.draft.get(own_id)
            match = (mark, stored) if stored else None
        if match:
            # The same file again may have been corrected; another file is a second source.
            self._absorb(where, paper, *match, may_revise=match[1].origin == self.file_name)
            mark, own_id = match[0], match[1].paper.id
        self.draft.remember_match(paper, mark, own_id)

    def _same_id(self, paper: Paper) -> Stored | None:
        stored = self.draft.get(paper.id)
        if stored and not duplicates.is_same(stored.paper, paper):
            return self.draft.get(_second_id(paper))
        return stored

    def _lookalike(self, paper: Paper, up_to: int) -> tuple[str, Stored] | None:
        alike = self.draft.alike(paper, up_to)
        return next((match for match in alike if self._is_free(match[1], paper)), None)

    def _is_free(self, stored: Stored, paper: Paper) -> bool:
        """Records with different ids in one file never become one paper."""
        return not paper.id or self._claimant(stored) in ("", paper.id)

    def _absorb(
        self, where: str, paper: Paper, mark: str, stored: Stored, may_revise: bool
    ) -> None:
        revises = may_revise and self._is_untouched(stored)
        merged = (duplicates.revised if revises else duplicates.completed)(stored.paper, paper)
        if stored.number <= self.before_file:
            self.database.execute(
                "INSERT OR REPLACE INTO touched VALUES (?, ?, ?)",
                (stored.number, self.file_number, paper.id or self._claimant(stored)),
            )

        reason = f"same {mark} as {stored.paper.id}"
        if merged != stored.paper:
            self.draft.replace(stored.number, merged)
            self.changed = True
            reason += f"; new {', '.join(duplicates.changes(stored.paper, merged))}"
        outcome: Outcome = "updated" if revises and merged != stored.paper else "duplicates"
        self.summary.note(outcome, where, paper.title, reason)

    def _add(self, where: str, paper: Paper, origin: str = "") -> bool:
        if added := self.draft.add(paper, origin):
            self.changed = True
            self.summary.note("added", where, paper.title)
        return added

    def _add_under_free_id(self, where: str, paper: Paper) -> None:
        if not self._add(where, paper):
            self._add(where, replace(paper, id=_second_id(paper)))
            self.draft.remember_match(paper, "id", _second_id(paper))
            reason = f"another paper has the id {paper.id}, so this one is {_second_id(paper)}"
            self.summary.note("warnings", where, paper.title, reason)

    def _claimant(self, stored: Stored) -> str:
        """The id of the record in this file that has been matched with a stored paper, if any."""
        row = self.database.execute(
            "SELECT given_id FROM touched WHERE number = ? AND file = ?",
            (stored.number, self.file_number),
        ).fetchone()
        return row[0] if row else ""

    def _is_untouched(self, stored: Stored) -> bool:
        """Whether no earlier record of this ingest was about this paper."""
        query = "SELECT 1 FROM touched WHERE number = ?"
        return (
            stored.number <= self.before_ingest
            and not self.database.execute(query, (stored.number,)).fetchone()
        )

    def _is_withdrawn(self, paper_id: str) -> bool:
        query = "SELECT 1 FROM withdrawn WHERE id = ?"
        return bool(self.database.execute(query, (paper_id,)).fetchone())


def _second_id(paper: Paper) -> str:
    return f"{paper.id}-{duplicates.content_id(paper)}"
