"""Immutable folders of memory-mapped arrays with a JSON manifest: indexes and models."""

import json
import mmap
import shutil
import tempfile
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from jobs.errors import UserError
from search.disk import flush

FORMAT = 1
MANIFEST = "manifest.json"

# Smaller files are read whole: a mapping holds a file descriptor, and some systems allow only 256.
_MAPPED_FROM = 1 << 20

Array = NDArray[Any]


class Strings:
    """A list of strings, decoded one at a time."""

    def __init__(self, text: bytes | mmap.mmap, offsets: Array) -> None:
        self._text = text
        self._offsets = offsets.data  # Indexing a memoryview is faster than indexing an array.

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, position: int | np.integer) -> str:
        return self._text[self._offsets[position] : self._offsets[position + 1]].decode()

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def with_prefix(self, prefix: str) -> range:
        """The list must be sorted."""
        return range(bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff"))


class Keys(Strings):
    """Strings with a hash table that leads from each back to its position."""

    def __init__(self, text: bytes | mmap.mmap, offsets: Array, buckets: "Lists") -> None:
        super().__init__(text, offsets)
        self._buckets, self._positions = buckets, buckets.values.data

    def find(self, string: str) -> int | None:
        for position in self._bucket(string):
            if self[position] == string:
                return position
        return None

    def find_any_case(self, string: str) -> int | None:
        """This very string or, failing that, the first that differs from it only in case."""
        if (position := self.find(string)) is not None:
            return position
        return next((at for at in self._bucket(string) if self[at].lower() == string.lower()), None)

    def _bucket(self, string: str) -> memoryview:
        return self._positions[self._buckets.span(_hash(string) % len(self._buckets))]


def _hash(string: str) -> int:
    """Python's own differs from one process to the next."""
    return crc32(string.lower().encode(errors="replace"))


class Lists:
    """A list of arrays of different lengths, stored end to end."""

    def __init__(self, values: Array, offsets: Array) -> None:
        self.values = values
        self.offsets = offsets
        self._bounds = offsets.data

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
        return slice(self._bounds[position], self._bounds[position + 1])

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
        return Strings(*self._text(name))

    def keys(self, name: str) -> Keys:
        return Keys(*self._text(name), self.lists(f"{name}.buckets"))

    def _text(self, name: str) -> tuple[bytes | mmap.mmap, Array]:
        offsets = self.array(f"{name}.offsets")
        path = self.path / f"{name}.txt"
        if not path.exists() or path.stat().st_size != offsets[-1]:
            raise self._damaged(path.name)
        if offsets[-1] < _MAPPED_FROM:
            return path.read_bytes(), offsets
        with path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), offsets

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

    def keys(self, name: str, strings: Sequence[str]) -> None:
        self.strings(name, strings)
        n_buckets = len(strings) + 1
        buckets = np.fromiter(map(_hash, strings), np.int64) % n_buckets
        positions = np.arange(len(strings), dtype=np.int32)
        self.lists(f"{name}.buckets", Lists.grouped(positions, buckets, n_buckets))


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
