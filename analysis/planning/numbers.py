"""Numbers as spreadsheets write them, with either decimal mark and any spelling of "missing"."""

import math
import re
from collections.abc import Iterable

MISSING = {
    *("", "na", "n/a", "n.a.", "nan", "null", "none", "missing", "<na>", "\\n"),
    *("-", "--", "–", "—", ".", "?", "#n/a", "#nv", "#div/0!", "#null!"),
}
LARGEST = 1e100


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{3}})+"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return re.compile(rf"([-+−–]?)({digits})(e[-+]?\d+)?\s?%?", re.IGNORECASE)


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    found = {}
    for mark, pattern in PATTERNS.items():
        if match := pattern.fullmatch(cell):
            sign, digits, exponent = match.groups("")
            plain = re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")
            value = math.copysign(float(plain + exponent), 1 if sign in "+" else -1)
            if abs(value) < LARGEST:
                found[mark] = value
    return found


def evident_mark(cells: Iterable[dict[str, float]]) -> str:
    """The decimal mark, if the cells that can be read only one way all agree on it."""
    marks = {mark for cell in cells if len(cell) == 1 for mark in cell}
    return marks.pop() if len(marks) == 1 else ""
