"""The authors of a collection. An author is a name: "J. Müller" never absorbs "Jan Müller"."""

from collections.abc import Sequence

import numpy as np

from lda.text.names import Name, parse_name
from search.store import Array, Folder, FolderWriter, Lists, offsets_of


class Authors:
    """Authors are numbered in the order of their ``keys``, that is, by family name."""

    def __init__(self, folder: Folder) -> None:
        self.keys = folder.keys("author_keys")
        self.names = folder.strings("author_names")
        self.papers = folder.lists("author_papers")
        self.of_paper = folder.lists("paper_authors")
        self.by_key = self.keys.find

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, written: str) -> list[int]:
        """Everyone a name may mean: its bearer first, then the others by number of papers."""
        return self._matching(parse_name(written))

    def namesakes(self, author: int) -> list[int]:
        """Other authors who may be the same person, under a fuller or shorter name."""
        return self._matching(Name.from_key(self.keys[author]))[1:]

    def _matching(self, name: Name) -> list[int]:
        if not name.family:
            return []
        initial = name.given[0][0] if name.given else ""
        exact = self.by_key(name.key)
        others = [
            author
            for author in self.keys.with_prefix(f"{name.family}-{initial}")
            if author != exact and name.may_be(Name.from_key(self.keys[author]))
        ]
        others.sort(key=lambda author: -len(self.papers[author]))
        return others if exact is None else [exact, *others]


def write_authors(writer: FolderWriter, spellings: Sequence[str], bylines: Lists) -> None:
    """``bylines`` holds, for each paper, positions in ``spellings``."""
    spelling_keys = [parse_name(spelling).key for spelling in spellings]
    keys = sorted(set(spelling_keys) - {""})
    author_of = {key: author for author, key in enumerate(keys)}
    spelling_authors = np.array([author_of.get(key, -1) for key in spelling_keys], np.int32)

    # The best spelling comes last: with accents, in mixed case, and then the most frequent.
    counts = np.bincount(bylines.values, minlength=len(spellings)).tolist()
    merit = [
        (not name.isascii(), not name.isupper(), count)
        for name, count in zip(spellings, counts, strict=True)
    ]
    by_merit = sorted(range(len(spellings)), key=merit.__getitem__)
    best = {spelling_keys[i]: spellings[i] for i in by_merit}

    docs, authors = _distinct_pairs(bylines, spelling_authors[bylines.values], len(keys))
    writer.keys("author_keys", keys)
    writer.strings("author_names", (best[key] for key in keys))
    writer.lists("author_papers", Lists.grouped(docs, authors, len(keys)))
    sizes = np.bincount(docs, minlength=len(bylines))
    writer.lists("paper_authors", Lists(authors, offsets_of(sizes)))


def _distinct_pairs(bylines: Lists, authors: Array, n_authors: int) -> tuple[Array, Array]:
    """Papers and their authors in byline order, without repeats or names that have no letters."""
    docs = np.repeat(np.arange(len(bylines), dtype=np.int32), bylines.sizes())
    docs, authors = docs[authors >= 0], authors[authors >= 0]
    _, first = np.unique(docs.astype(np.int64) * n_authors + authors, return_index=True)
    first.sort()
    return docs[first], authors[first]
