"""Building an index in one pass over the papers."""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import count
from operator import attrgetter
from pathlib import Path

import numpy as np

from jobs.errors import UserError
from jobs.progress import Progress, silent
from lda.text.stemming import Normalization
from lda.text.tokens import split_words
from search.index.authors import write_authors
from search.index.formulas import FormulaScan
from search.index.postings import write_postings
from search.index.reader import BOUNDARY, title_hash
from search.index.vocabulary import write_vocabulary
from search.papers import Paper
from search.store import FolderWriter, Lists, writing

_REPORT_EVERY = 1000
_paper_fields = attrgetter(*(field.name for field in fields(Paper)))


def build_index(
    papers: Iterable[Paper],
    path: Path,
    *,
    language: str = "english",
    normalization: Normalization = "stem",
    expected: int = 0,
    progress: Progress = silent,
) -> None:
    """Write the index of the papers to ``path``. ``expected`` is their number, for progress."""
    with writing(path) as writer:
        scan = _Scan()
        writer.strings("papers", scan.read(papers, expected, progress))
        if not scan.ids:
            raise UserError("The collection has no papers yet. Ingest some first.")

        progress("Building the index", 0, 3)
        scan.write_catalogue(writer)
        write_authors(writer, list(scan.authors.numbers), scan.authors.lists())
        scan.formulas.write(writer, len(scan.ids))

        progress("Building the index", 1, 3)
        tokens = scan.words.lists()
        spellings = list(scan.words.numbers)
        counts = np.zeros(len(spellings) + 1, np.int64)
        np.add.at(counts, tokens.values, 1)
        terms, is_stop = write_vocabulary(writer, spellings, counts[:-1], language, normalization)

        progress("Building the index", 2, 3)
        # BOUNDARY is -1, so it selects the appended entry and stays itself.
        tokens.values[:] = np.append(terms, np.int32(BOUNDARY))[tokens.values]
        write_postings(writer, tokens, is_stop)
        progress("Building the index", 3, 3)


class _NumberedLists:
    """Lists of strings, kept as the numbers that the strings got when first seen."""

    def __init__(self, end: int | None = None) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self._end = end
        self._values = array("i")
        self._offsets = array("q", [0])

    def append(self, strings: Iterable[str]) -> None:
        self._values.fromlist(list(map(self.numbers.__getitem__, strings)))
        if self._end is not None:
            self._values.append(self._end)
        self._offsets.append(len(self._values))

    def lists(self) -> Lists:
        return Lists(np.asarray(self._values), np.asarray(self._offsets))


class _Scan:
    """What is remembered of the papers while their text streams to disk."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.dates = array("i")
        self.title_hashes = array("q")
        self.words = _NumberedLists(end=BOUNDARY)
        self.authors = _NumberedLists()
        self.categories = _NumberedLists()
        self.formulas = FormulaScan()

    def read(self, papers: Iterable[Paper], expected: int, progress: Progress) -> Iterator[str]:
        encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        for done, paper in enumerate(papers):
            if done % _REPORT_EVERY == 0:
                progress("Reading words", done, expected)
            self._add(paper)
            yield encode(_paper_fields(paper))

    def _add(self, paper: Paper) -> None:
        title = split_words(paper.title)
        self.words.append(title)
        self.words.append(split_words(paper.abstract))
        self.words.append(split_words(", ".join(paper.authors)))
        self.formulas.read(paper.title)
        self.formulas.read(paper.abstract)
        self.ids.append(paper.id)
        self.dates.append(int(paper.date.replace("-", "").ljust(8, "0")))
        self.title_hashes.append(title_hash(title))
        self.authors.append(paper.authors)
        self.categories.append(dict.fromkeys(paper.categories))

    def write_catalogue(self, writer: FolderWriter) -> None:
        dates, hashes = np.asarray(self.dates), np.asarray(self.title_hashes)
        title_order = np.argsort(hashes, kind="stable").astype(np.int32)
        writer.keys("ids", self.ids)
        writer.arrays(
            dates=dates,
            years=(dates // 10_000).astype(np.int16),
            title_hashes=hashes[title_order],
            title_order=title_order,
        )

        names, of_paper = sorted(self.categories.numbers), self.categories.lists()
        ranks = np.argsort(np.array([self.categories.numbers[name] for name in names], int))
        docs = np.repeat(np.arange(len(dates), dtype=np.int32), of_paper.sizes())
        writer.keys("categories", names)
        writer.lists("category_papers", Lists.grouped(docs, ranks[of_paper.values], len(names)))
