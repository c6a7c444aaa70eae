"""Learns from a file's other dates whether 01/02/2024 has its day or its month first."""

from collections.abc import Iterator

from search.readers.dates import order_shown
from search.readers.limits import RECORD_CHARACTERS
from search.readers.records import Entry, Record


def with_date_order(entries: Iterator[Entry], given: str) -> Iterator[Entry]:
    """After an ambiguous date, entries are held back for a while in case one settles it."""
    order = given
    held: list[Entry] = []
    size = 0
    for entry in entries:
        shown = order_shown(entry.date) if isinstance(entry, Record) and not order else None
        order = order or shown or ""
        held.append(entry)
        if not order and (shown == "" or len(held) > 1):
            size += len(repr(entry))
            if size < RECORD_CHARACTERS:
                continue
        yield from _release(held, order)
        held, size = [], 0
    yield from _release(held, order)


def _release(entries: list[Entry], order: str) -> list[Entry]:
    for entry in entries:
        if isinstance(entry, Record):
            entry.date_order = order
    return entries
