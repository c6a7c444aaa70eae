"""Opens a file as a stream, through its compression, or as the members of a zip."""

import bz2
import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from search.readers import limits
from search.readers.limits import UnreadableFileError
from search.readers.text import one_line

HEAD_BYTES = 2**21
ZIP_MAGIC = b"PK\x03\x04"
DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
OTHER_FORMATS = {
    b"%PDF": "a PDF. Export the references from a database or a reference manager",
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected workbook. Save it as .xlsx or CSV",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"Rar!": "a RAR archive. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it first",
}
# The first that fits wins, since valid Unicode is no accident however odd it looks. Legacy code
# pages cannot be told apart on a few names, so only the commonest is tried unasked.
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
WESTERN_NAMES = ("latin_1", "ascii", *ENCODINGS)
# What Cyrillic, East Asian and Central European text looks like when read as Windows-1252.
# The m is left out for units such as cm³g.
NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[a-ln-z][£¥³¹¿][a-zà-ÿ]|ø[áéí]|[ƒˆ˜‚‹Ž]\S{0,4}[ƒˆ˜‚‹¾]")
DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


@dataclass
class Source:
    """One unpacked file, which can be read once."""

    name: str
    stream: IO[bytes]
    head: bytes
    declared_encoding: str = ""
    in_archive: bool = False

    @property
    def is_workbook(self) -> bool:
        return self.head.startswith(ZIP_MAGIC)

    @cached_property
    def encoding(self) -> str:
        return self.declared_encoding or _encoding(self.name, self.head)

    @cached_property
    def opening(self) -> str:
        """The first of the text, from which its format is recognised."""
        text = self.head[: 2**18].decode(self.encoding, errors="ignore")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def pieces(self, size: int) -> Iterator[str]:
        """The text line by line, with longer lines cut into pieces of this size."""
        text = io.TextIOWrapper(self.stream, self.encoding)
        try:
            piece = text.readline(size).lstrip("\ufeff")
            while piece:
                yield piece
                piece = text.readline(size)
        except UnicodeError:
            raise UnreadableFileError(
                f"{self.name} is not {self.encoding} text throughout: it is truncated or in "
                "another encoding. Save it as UTF-8."
            ) from None

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(self.pieces(limits.RECORD_CHARACTERS + 1), 1):
            if len(line) > limits.RECORD_CHARACTERS:
                raise limits.oversized(self.line(number))
            yield line

    def line(self, number: int) -> str:
        return f"{self.name}, line {number}"


def open_sources(
    path: Path, encoding: str = "", on_read: Callable[[int], None] = lambda position: None
) -> Iterator[Source]:
    """What the path holds. `on_read` is told how many of its bytes have been read."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise UnreadableFileError(f"Cannot read {path}: {error.strerror}.") from None

    def position() -> int:
        # Nothing is known of how much has come through a pipe.
        read = file.tell() if file.seekable() else 2**62
        on_read(read)
        return read

    with file:
        if file.seekable() and file.peek(4).startswith(ZIP_MAGIC) and not _is_workbook(path):
            for name, member in _members(path.name, file):
                yield _unpack(name, member, encoding, position, in_archive=True)
        else:
            yield _unpack(path.name, file, encoding, position, in_archive=False)


def open_zip(name: str, file: IO[bytes] | Path) -> zipfile.ZipFile:
    """The archive, once its stated sizes, which zipfile enforces, are within the limits."""
    try:
        archive = zipfile.ZipFile(file)
    except (*DAMAGE, NotImplementedError):
        raise _damaged(name) from None
    members = archive.infolist()
    if len(members) > limits.ARCHIVE_MEMBERS:
        raise UnreadableFileError(
            f"{name} holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files."
        )
    packed = sum(member.compress_size for member in members)
    limits.check_expansion(name, packed, sum(member.file_size for member in members))
    return archive


def _is_workbook(path: Path) -> bool:
    with open_zip(path.name, path) as archive:
        return bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))


def _members(name: str, file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with open_zip(name, file) as archive:
        for member in archive.infolist():
            parts = PurePosixPath(member.filename).parts
            if member.is_dir() or any(part.startswith((".", "__MACOSX")) for part in parts[-2:]):
                continue
            try:
                stream = archive.open(member)
            except (*DAMAGE, RuntimeError):
                raise UnreadableFileError(
                    f"{name}: {member.filename} is encrypted, damaged or compressed by an "
                    "unusual method. Unpack it first."
                ) from None
            with stream:
                yield f"{name}/{member.filename}", stream


def _unpack(
    name: str, file: IO[bytes], encoding: str, position: Callable[[], int], in_archive: bool
) -> Source:
    name = one_line(name)
    stream = io.BufferedReader(_Guard(name, file, position), HEAD_BYTES)
    head = stream.peek()
    for magic, decompress in DECOMPRESSORS.items():
        if head.startswith(magic):
            stream = io.BufferedReader(_Guard(name, decompress(stream), position), HEAD_BYTES)
            return Source(name, stream, stream.peek(), encoding, in_archive)
    return Source(name, stream, head, encoding, in_archive)


class _Guard(io.RawIOBase):
    """Passes bytes on, unless they are damaged or expand beyond the limit."""

    def __init__(self, name: str, stream: IO[bytes], position: Callable[[], int]) -> None:
        self.label, self.stream, self.position = name, stream, position
        self.unpacked = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.stream.read(len(buffer))
        except DAMAGE:
            raise _damaged(self.label) from None
        self.unpacked += len(data)
        limits.check_expansion(self.label, self.position(), self.unpacked)
        buffer[: len(data)] = data
        return len(data)


def _damaged(name: str) -> UnreadableFileError:
    return UnreadableFileError(f"{name} is truncated or damaged. Download or export it again.")


class NotTextError(UnreadableFileError):
    """A file is of a kind that holds no records."""


def _encoding(name: str, head: bytes) -> str:
    import charset_normalizer  # Slow to import, and most commands read no file.

    for magic, advice in OTHER_FORMATS.items():
        if head.startswith(magic):
            raise NotTextError(f"{name} is {advice}.")
    if head[257:262] == b"ustar":
        raise NotTextError(f"{name} is a tar archive. Unpack it first, or use a zip.")

    # The head of a longer file may end inside a character.
    end = len(head)
    if end == HEAD_BYTES:
        end = next((at for at in range(end - 4, 0, -4) if head[at] < 0x80), end)
    # XML and JabRef name their encoding. What is called Latin-1 is as a rule Windows-1252.
    named = charset_normalizer.utils.any_specified_encoding(head, 200)
    wanted = [*ENCODINGS[:-1], named] if named and named not in WESTERN_NAMES else ENCODINGS
    matches = charset_normalizer.from_bytes(head[:end], cp_isolation=wanted, threshold=math.inf)
    match = min(matches, key=lambda match: wanted.index(match.encoding), default=None)
    if (
        match is None
        or "\0" in str(match)[:100]
        or (match.encoding == "cp1252" and (match.chaos > 0.2 or NOT_WESTERN.search(str(match))))
    ):
        raise NotTextError(
            f"{name} is not text in the UTF-8, UTF-16 or Windows-1252 encoding. Save it as UTF-8."
        )
    return match.encoding
