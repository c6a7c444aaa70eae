"""Immutable folders of memory-mapped arrays with a JSON manifest: indexes and models."""

import json
import mmap
import shutil
import tempfile
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jobs.errors import UserError
from search.disk import flush

FORMAT = 1
MANIFEST = "manifest.json"

# Smaller files are read whole: a mapping holds a file descriptor, and some systems allow only 256.
_MAPPED_FROM = 1 << 20
_LANDMARK_EVERY = 8

Array = NDArray[Any]


class Strings:
    """A list of strings, decoded one at a time. Searching needs the list to be sorted."""

    def __init__(self, text: bytes | mmap.mmap, offsets: Array) -> None:
        self._text = text
        self._offsets = offsets.data  # Indexing a memoryview is faster than indexing an array.

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, position: int | np.integer) -> str:
        return self._text[self._offsets[position] : self._offsets[position + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def find(self, string: str) -> int | None:
        position = self.place_of(string)
        return position if position < len(self) and self[position] == string else None

    def with_prefix(self, prefix: str) -> range:
        return range(self.place_of(prefix), self.place_of(prefix + "\U0010ffff"))

    def place_of(self, string: str) -> int:
        """The first position whose string is not less than this one."""
        stop = bisect_left(self._landmarks, string) * _LANDMARK_EVERY
        return bisect_left(self, string, max(stop - _LANDMARK_EVERY + 1, 0), min(stop, len(self)))

    @cached_property
    def _landmarks(self) -> list[str]:
        """A few strings kept decoded, among which most steps of a search can be taken."""
        return list(map(self.__getitem__, range(0, len(self), _LANDMARK_EVERY)))


class Lists:
    """A list of arrays of different lengths, stored end to end."""

    def __init__(self, values: Array, offsets: Array) -> None:
        self.values = values
        self.offsets = offsets

    @classmethod
    def grouped(cls, values: Array, groups: Array, n_groups: int) -> "Lists":
        """One list for each group, holding its values in the order given."""
        sizes = np.bincount(groups, minlength=n_groups)
        return cls(values[np.argsort(groups, kind="stable")], offsets_of(sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int | np.integer) -> Array:
        return self.values[self.span(position)]

    def span(self, position: int | np.integer) -> slice:
        """Where a list lies in ``values``, and in any array that runs parallel to it."""
        return slice(self.offsets[position], self.offsets[position + 1])

    def sizes(self) -> Array:
        return np.diff(self.offsets)


def offsets_of(sizes: Array) -> Array:
    """Where lists of these sizes start when laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


class Folder:
    """Reads a finished folder. No part of a large file is loaded before it is touched."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
        except (FileNotFoundError, ValueError) as error:
            raise self._damaged(MANIFEST) from error
        if self.manifest["format"] > FORMAT:
            raise UserError(
                f"{path} was written by a newer Berrypick (format {self.manifest['format']}; "
                f"this release reads format {FORMAT}). Upgrade Berrypick to use it."
            )

    def array(self, name: str) -> Array:
        path = self.path / f"{name}.npy"
        try:
            values = np.load(path, mmap_mode="r" if path.stat().st_size >= _MAPPED_FROM else None)
        except (FileNotFoundError, ValueError, EOFError) as error:
            raise self._damaged(path.name) from error
        values.flags.writeable = False
        return np.asarray(values)  # A plain view skips np.memmap's bookkeeping on every slice.

    def optional_array(self, name: str) -> Array | None:
        return self.array(name) if (self.path / f"{name}.npy").exists() else None

    def lists(self, name: str) -> Lists:
        return Lists(self.array(name), self.array(f"{name}.offsets"))

    def strings(self, name: str) -> Strings:
        offsets = self.array(f"{name}.offsets")
        path = self.path / f"{name}.txt"
        if not path.exists() or path.stat().st_size != offsets[-1]:
            raise self._damaged(path.name)
        if offsets[-1] < _MAPPED_FROM:
            return Strings(path.read_bytes(), offsets)
        with path.open("rb") as file:
            return Strings(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), offsets)

    def _damaged(self, name: str) -> UserError:
        return UserError(
            f"{self.path / name} is missing or damaged. Restore the data folder from a backup."
        )


class FolderWriter:
    """Fills a folder that no reader can see yet. Made by ``writing``."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest: dict[str, Any] = {"format": FORMAT}

    def arrays(self, **arrays: Array) -> None:
        for name, values in arrays.items():
            np.save(self.path / f"{name}.npy", np.ascontiguousarray(values), allow_pickle=False)

    def lists(self, name: str, lists: Lists) -> None:
        self.arrays(**{name: lists.values, f"{name}.offsets": lists.offsets})

    def strings(self, name: str, strings: Iterable[str]) -> None:
        with (self.path / f"{name}.txt").open("wb") as file:
            sizes = array("q", (file.write(string.encode(errors="replace")) for string in strings))
        self.arrays(**{f"{name}.offsets": offsets_of(np.asarray(sizes))})


@contextmanager
def writing(path: Path) -> Iterator[FolderWriter]:
    """Write aside, flush to disk, and rename into place: ``path`` is whole or absent."""
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = FolderWriter(Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent)))
    try:
        yield writer
        (writer.path / MANIFEST).write_text(json.dumps(writer.manifest, allow_nan=False))
        for file in writer.path.iterdir():
            flush(file)
        flush(writer.path)
        writer.path.rename(path)
        flush(path.parent)
    finally:
        shutil.rmtree(writer.path, ignore_errors=True)
