"""JSON Lines, the Kaggle arXiv snapshot among them, and JSON arrays."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from search.readers import columns, limits
from search.readers.authors import Convention
from search.readers.columns import ColumnsError
from search.readers.limits import UnreadableFileError
from search.readers.records import Entry, ReadOptions, Record, Skipped
from search.readers.sources import Source

# The keys under which OpenAlex, Semantic Scholar and others wrap a list of records.
WRAPPERS = ("results", "data", "items", "papers", "articles", "records")
KEYS_SEARCHED = 1000
NOT_SPACE = re.compile(r"\S")
DECODER = json.JSONDecoder(strict=False)  # A tab in a string does no harm.


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    chosen = tuple(options.columns.items())
    recognised = False
    unknown: dict[str, None] = {}

    for number, (where, value) in enumerate(_values(source)):
        if isinstance(value, Skipped):
            yield value
        elif not isinstance(value, dict):
            yield Skipped(where, "it is not a JSON object")
        else:
            keys = _keys(tuple(value), chosen)
            recognised = recognised or "title" in keys or "abstract" in keys
            if not recognised:
                unknown.update(dict.fromkeys(value))
            yield _record(where, value, keys)
        if unknown and not recognised and number >= KEYS_SEARCHED:
            break
    if unknown and not recognised:
        problem = f"{source.name}: no key is recognised as the title or the abstract."
        raise ColumnsError(problem, list(unknown))


def key_names(source: Source, options: ReadOptions) -> list[str]:
    first = (value for _, value in islice(_values(source), KEYS_SEARCHED))
    return list(dict.fromkeys(key for item in first if isinstance(item, dict) for key in item))


def _values(source: Source) -> Iterator[tuple[str, Any]]:
    """Each record with its place, whether the file has one on each line or is one document."""
    for where, value in _document(source) if _is_one_document(source) else _lines(source):
        if isinstance(value, dict) and "title" not in _keys(tuple(value), ()):
            value = next((value[key] for key in WRAPPERS if _is_records(value.get(key))), value)
        if _is_records(value):
            yield from _numbered(where, value)
        else:
            yield where, value


def _is_one_document(source: Source) -> bool:
    if re.match(r"\s*\{ *\n", source.opening):
        return True
    if re.search(r"\}[ \t]*\n\s*\{", source.opening):  # Objects with no comma between them.
        return False
    return bool(re.search(r'(?m)^[ \t]*(\[|\{ *$|\{ *"(meta|results)")', source.opening))


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _numbered(place: str, items: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for number, item in enumerate(items, 1):
        where = f"{place}, record {number}"
        if len(str(item)) > limits.RECORD_CHARACTERS:
            raise limits.oversized(where)
        yield where, item


def _lines(source: Source) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        where = source.line(number)
        try:
            yield where, DECODER.decode(line.removesuffix(",\n"))
        except (ValueError, RecursionError) as error:
            if not line.endswith("\n") and not _is_whole(line, error):
                raise limits.truncated(where) from None
            yield where, Skipped(where, f"it is not valid JSON ({_cause(error)})")


def _is_whole(line: str, error: Exception) -> bool:
    """Whether a line has a typing error, as against an end that is missing."""
    is_inside = getattr(error, "pos", 0) < len(line) and "Unterminated" not in str(error)
    return is_inside and line.endswith("}")


def _document(source: Source) -> Iterator[tuple[str, Any]]:
    pieces, size = [], 0
    for piece in source.pieces(limits.MB):
        pieces.append(piece)
        size += len(piece)
        if size > limits.JSON_DOCUMENT_CHARACTERS:
            raise UnreadableFileError(
                f"{source.name} is one JSON document of more than the limit of "
                f"{limits.JSON_DOCUMENT_CHARACTERS:,} characters. Write one record on each line."
            )
    text, position, line = "".join(pieces), 0, 1
    try:
        # Tools such as jq write several documents in a row.
        while start := NOT_SPACE.search(text, position):
            value, end = DECODER.raw_decode(text, start.start())
            line += text.count("\n", position, start.start())
            yield source.line(line) if position else source.name, value
            position, line = end, line + text.count("\n", start.start(), end)
    except (ValueError, RecursionError) as error:
        raise UnreadableFileError(
            f"{source.line(getattr(error, 'lineno', 1))}: the file is truncated or is not valid "
            f"JSON ({_cause(error)})."
        ) from None


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return (
        "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    )


@lru_cache(maxsize=64)
def _keys(found: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    positions = columns.match_columns(found, dict(chosen))
    return {field: [found[at] for at in places] for field, places in positions.items() if places}


def _record(where: str, item: dict[str, Any], keys: dict[str, list[str]]) -> Record:
    record = Record(where)
    for field, names in keys.items():
        for name in names:
            value = item[name]
            if value or value == 0:
                setattr(record, field, READERS.get(field, _text)(value))
                break
    if "authors_parsed" in item or "versions" in item:
        _read_snapshot(record, item)
    return record


def _read_snapshot(record: Record, item: dict[str, Any]) -> None:
    """The Kaggle snapshot is dated by its first version, and has its names split already."""
    record.arxiv, record.convention = record.id, Convention.GIVEN_FIRST
    versions, parsed = item.get("versions"), item.get("authors_parsed")
    if isinstance(versions, list) and versions and isinstance(versions[0], dict):
        record.date = _text(versions[0].get("created"))
    record.date = record.date or _text(item.get("update_date"))
    if parsed and isinstance(parsed, list) and all(isinstance(name, list) for name in parsed):
        # Each is family name, given names, suffix, and then any affiliations.
        record.authors = [_text(name[1:2] + name[:1] + name[2:3]) for name in parsed]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return " ".join(part for part in value if isinstance(part, str))
    if isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        return str(value).removesuffix(".0")
    return ""


def _name(value: Any) -> str:
    if not isinstance(value, dict):
        return _text(value)
    if isinstance(value.get("author"), dict):
        value = value["author"]
    whole = value.get("name") or value.get("display_name") or value.get("literal")
    parts = ("given", "first", "non-dropping-particle", "family", "last", "suffix")
    return _text(whole or [value.get(part) for part in parts])


def _authors(value: Any) -> str | list[str]:
    return [_name(item) for item in value] if isinstance(value, list) else _name(value)


def _categories(value: Any) -> list[str]:
    if isinstance(value, list):
        return [_name(item) for item in value]
    return columns.split_categories(value) if isinstance(value, str) else [_name(value)]


def _abstract(value: Any) -> str:
    if not isinstance(value, dict):
        return _text(value)
    # OpenAlex gives the positions of each word.
    lists = ((word, places) for word, places in value.items() if isinstance(places, list))
    words = sorted((at, word) for word, places in lists for at in places if isinstance(at, int))
    return " ".join(word for _, word in words)


def _date(value: Any) -> str:
    if isinstance(value, dict):  # CSL JSON: {"date-parts": [[2020, 5, 1]]}.
        return "-".join(re.findall(r"\d+", str(value.get("date-parts")))[:3])
    return _text(value)


READERS = {"authors": _authors, "categories": _categories, "abstract": _abstract, "date": _date}
