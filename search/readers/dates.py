"""Turns the spellings of a date into YYYY, YYYY-MM or YYYY-MM-DD."""

import datetime
import re
from functools import lru_cache

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ABSENT = {"", "n.d.", "nd", "na", "n/a", "nan", "null", "none", "-", "in press", "forthcoming"}
SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)

YEAR = r"(1[0-9]{3}|2[01][0-9]{2})"
YEAR_FIRST = re.compile(YEAR + r"(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?))?)(?!\d)")
GROUPED_YEAR = re.compile(r"^([12])[,.'\s](\d{3})(?:[,.]0+)?$")
COMPACT = re.compile(YEAR + r"([01]\d)([0-3]\d)(?!\d)")
YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
MONTH_YEAR = re.compile(r"(\d\d?)[-/.]" + YEAR + "$")
MONTH_NAME = re.compile(r"(?<![a-z])(" + "|".join(MONTHS) + ")[a-z]*")
ANY_YEAR = re.compile(r"(?<!\d)" + YEAR + r"(?!\d)")
CLOCK = re.compile(r"\d\d?:\d\d.*?(?=\s" + YEAR + "$|$)")


@lru_cache(maxsize=2**14)
def parse_date(text: str, order: str = "") -> tuple[str, str]:
    """The date, and a warning if some of it had to be left out.

    `order` is "dmy" or "mdy", if it is known how to read a date such as 01/02/2024.
    """
    spelled = GROUPED_YEAR.sub(r"\1\2", text.strip().lower())
    if spelled in ABSENT:
        return "", ""
    if match := YEAR_FIRST.match(spelled) or COMPACT.match(spelled):
        return _join(*(int(part or 0) for part in match.groups())), ""
    if match := YEAR_LAST.match(spelled):
        return _year_last(match, order)
    if match := MONTH_YEAR.match(spelled):
        return _join(int(match[2]), int(match[1])), ""
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", spelled):
        return (SPREADSHEET_EPOCH + datetime.timedelta(int(spelled[:5]))).isoformat(), ""
    if date := _in_words(CLOCK.sub("", spelled)):
        return date, ""
    return "", f"the date {text[:40]!r} is not understood, so the paper has none"


def is_iso(text: str) -> bool:
    """Whether this is a real date, written as papers' dates are."""
    return bool(text) and parse_date(text)[0] == text


def order_shown(text: str) -> str | None:
    """The order that a date such as 25/02/2024 shows; "" if it could be either; else None."""
    if not (match := YEAR_LAST.match(text.strip())):
        return None
    return "dmy" if int(match[1]) > 12 else "mdy" if int(match[3]) > 12 else ""


def with_year(date: str, year: str) -> str:
    """The better of a record's date and its year. Web of Science's "JAN 15" needs both."""
    if not (match := ANY_YEAR.search(year)) or parse_date(date)[0].startswith(match[0]):
        return date or year
    if re.fullmatch(r"[A-Za-z]{3}[-A-Za-z]*( \d\d?)?", date):
        return f"{date} {match[0]}"
    return year


def _year_last(match: re.Match[str], order: str) -> tuple[str, str]:
    first, second, year = int(match[1]), int(match[3]), _full_year(int(match[4]))
    if first > 12 or first == second or (second <= 12 and order == "dmy"):
        return _join(year, second, first), ""
    if second > 12 or order == "mdy":
        return _join(year, first, second), ""
    if match[2] == ".":
        return _join(year, second, first), ""
    return _join(year), (
        f"the date {match[0]!r} could have its day or its month first, so only the year is "
        "kept; write it as YYYY-MM-DD"
    )


def _in_words(text: str) -> str:
    """Dates such as "Mon, 2 Apr 2007", "1-6 Oct. 2023", "02-Apr-07" and "Spring 2004"."""
    month, year = MONTH_NAME.search(text), ANY_YEAR.search(text)
    small = [int(number) for number in re.findall(r"(?<!\d)\d\d?(?!\d)", text)]
    if not month:
        return year[0] if year else ""
    if not year and len(small) != 2:
        return ""
    full_year = int(year[0]) if year else _full_year(small.pop())
    return _join(full_year, MONTHS.index(month[1]) + 1, small[0] if small else 0)


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    next_year = datetime.datetime.now(datetime.UTC).year + 1
    return 2000 + year if 2000 + year <= next_year else 1900 + year


def _join(year: int, month: int = 0, day: int = 0) -> str:
    if not 1 <= month <= 12:
        return f"{year:04}"
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return f"{year:04}-{month:02}"
