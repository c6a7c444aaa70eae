"""The limits on what is read, and the error with which a file is refused."""

from jobs.errors import UserError

MB = 1_000_000

RECORD_CHARACTERS = 5 * MB
JSON_DOCUMENT_CHARACTERS = 50 * MB
WORKBOOK_BYTES = 500 * MB
ARCHIVE_MEMBERS = 10_000
EXPANSION_RATIO = 500
EXPANSION_ALLOWANCE = 16 * MB


class UnreadableFileError(UserError):
    """A file is refused as a whole."""


def oversized(where: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"{where}: a record is longer than the limit of {RECORD_CHARACTERS:,} characters. "
        "Remove or shorten it."
    )


def truncated(where: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"{where}: the file ends in the middle of a record, so it seems to be truncated. "
        "Download or export it again."
    )


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_ALLOWANCE, EXPANSION_RATIO * packed):
        raise UnreadableFileError(
            f"{name} expands to more than {EXPANSION_RATIO} times its size, which is the limit "
            "for archives. If you trust it, unpack it yourself and give the unpacked file."
        )
