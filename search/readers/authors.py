"""Splits author lists by each source's convention, and writes names given names first."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from lda.text.latex import strip_latex
from lda.text.names import display_name
from search.readers.text import clean_text


class Convention(Enum):
    ANY = auto()
    """A person's or a database's: the separators and the order of names must be worked out."""
    GIVEN_FIRST = auto()
    """arXiv's: commas separate people, and brackets hold affiliations."""
    BIBTEX = auto()
    """Only "and" separates people, and braces protect an organisation's name."""


NAME_CHARACTERS = 300
PLAIN_NAME = re.compile(r"[A-Z](?:[a-z]+|\.)(?: [A-Z](?:[a-z]+|\.))* [A-Z][a-z]+")
SUFFIX = re.compile(r"(?:[JS]n?r|JR|II|III|IV|2nd|3rd)\.?")
ET_AL = re.compile(r"(?:^|[\s,])(?:et\.? ?al\b\.?|and others\b|others$)|…|\.\.\.", re.IGNORECASE)
LIST_SEPARATOR = re.compile(r"[;|；、]| [/·•] ")
SEVERAL_NAMES = re.compile(r";|,[^,]*,|,.* (?:and|&) ")
# DBLP numbers people who share a name, and Mendeley writes "null" for no given name.
NOT_NAME = re.compile(r" 0\d{3}$|, null$")
AND = re.compile(r"(?:^|\s)(?:and|AND|\\?&)\s")
GROUP = re.compile(
    r"\b(collaborations?|consortium|group|team|committee|network|project|society|association"
    r"|institute|university|organi[sz]ation|council|investigators|cent(er|re)|department"
    r"|initiative|foundation|agency|commission|inc|ltd)\b",
    re.IGNORECASE,
)
ON_BEHALF = re.compile(r"^(?:for|on behalf of) (?:the )?", re.IGNORECASE)
BRACKETED_GROUP = re.compile(r"\(([^(),]{1,80} Collaborations?)\)", re.IGNORECASE)
INITIALS_LIKE_A_SUFFIX = re.compile(r"([^,.]+), (JR|SR|II|IV)")
# With a capital, the short ones are as likely to be given names: "Di Li", "Al Smith".
PARTICLE = re.compile(
    r"[Vv][ao]n|vom|[Dd]e[lnr]?|[Dd]ella|d[aiou]|[Dd][ao]s|l[aeo]|los|te[nr]|zu[mr]?|al|el|bin|St\.?"
)


def author_names(authors: str | Sequence[str], convention: Convention) -> tuple[str, ...]:
    if not isinstance(authors, str) and len(authors) == 1:
        only = clean_text(authors[0])
        if SEVERAL_NAMES.search(only) and (";" in only or not GROUP.search(only)):
            authors = only  # Some programs put the whole list where the first name belongs.
    # "Lee AB" has its family name first in Scopus and PubMed, but "Sankar K" on arXiv does not.
    may_turn = isinstance(authors, str) and convention is Convention.ANY
    if isinstance(authors, str):
        authors = _split(clean_text(authors), convention)
    return tuple(filter(None, (_display(name[:NAME_CHARACTERS], may_turn) for name in authors)))


def family_name(name: str) -> str:
    """The last word that is no suffix or initial: sources agree on it, whatever else they give."""
    words = name.replace("-", " ").split()
    while len(words) > 1 and (
        SUFFIX.fullmatch(words[-1])
        or (_are_initials(words[-1]) and not _are_initials(words[0]) and not name.isupper())
    ):
        words.pop()
    return words[-1] if words else ""


def _split(text: str, convention: Convention) -> list[str]:
    if convention is Convention.BIBTEX:
        return _split_bibtex(text)
    if convention is Convention.GIVEN_FIRST:
        text = BRACKETED_GROUP.sub(r", \1,", text)
    text = ET_AL.sub("", _without_brackets(text))
    if convention is Convention.GIVEN_FIRST:
        text = re.sub(r";|: ", ",", text)
        return [name for part in AND.split(text) for name in _comma_parts(part)]
    if LIST_SEPARATOR.search(text):
        parts = [re.sub(r"^ ?(and|&) ", "", part) for part in LIST_SEPARATOR.split(text)]
        if parts[-1].count(",") != 1 and not GROUP.search(parts[-1]):
            parts[-1:] = AND.split(parts[-1])
        return parts
    if "," not in text and GROUP.search(text) and len(GROUP.findall(text)) == 1:
        return _split_beside_group(text)
    return [name for part in AND.split(text.replace("，", ",")) for name in _split_commas(part)]


def _split_beside_group(text: str) -> list[str]:
    """One author in "Food and Agriculture Organization"; two in "Ann Lee and the X Team"."""
    parts = AND.split(text)
    whole = any(len(part.split()) == 1 for part in parts)
    return [text] if whole else parts


def _split_bibtex(text: str) -> list[str]:
    names, start, depth = [], 0, 0
    for match in re.finditer(r"\\.|[{}]|\sand(?=\s)", text, re.IGNORECASE):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0 and match[0][0].isspace():
            names.append(text[start : match.start()])
            start = match.end()
    return [*names, text[start:]]


def _without_brackets(text: str) -> str:
    """Drops affiliations and author ids, which nest and hold commas."""
    if "(" not in text:
        return text
    kept, depth = [], 0
    for piece in re.split(r"([()])", text):
        if piece in "()":
            depth = max(0, depth + (piece == "(") - (piece == ")"))
        elif depth == 0:
            kept.append(piece)
    return " ".join(kept)


def _comma_parts(text: str) -> list[str]:
    """The pieces between commas, each with any "Jr." that follows it."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, re.split(r"(?<!\\),", text))):
        if (
            parts
            and "," not in parts[-1]
            and SUFFIX.fullmatch(part)
            and not INITIALS_LIKE_A_SUFFIX.fullmatch(f"{parts[-1]}, {part}")
        ):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    return parts


def _split_commas(text: str) -> list[str]:
    """Commas may separate people, or family names from given names, or both."""
    parts = _comma_parts(text)
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if len(parts) % 2 == 0 and all(_is_one_name(*pair) for pair in pairs):
        return [", ".join(pair) for pair in pairs]
    names: list[str] = []
    for part in parts:
        if names and names[-1].count(",") < 2 and _are_initials(part.split(",")[0]):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _is_one_name(family: str, given: str) -> bool:
    if GROUP.search(family) or GROUP.search(given):
        return False
    family_words, given = family.split(",")[0].split(), given.split(",")[0]
    if not family.isascii() and not any(letter.islower() or letter.isupper() for letter in family):
        return False  # Scripts without case write a whole name as one word.
    if _are_initials(given):
        return True
    if any(map(_are_initials, family_words)):
        return False
    one_word = all(map(PARTICLE.fullmatch, family_words[:-1]))
    return one_word or all(map(_are_initials, given.split()[1:]))


def _are_initials(text: str) -> bool:
    """True of "J.", "J.-P.", "J. R. R." and "JRR", but not "Jo" or "WANG"."""
    if not text.isupper():
        return False
    pieces = [piece for piece in re.split(r"[-.\s]+", text) if piece]
    if not all(map(str.isalpha, pieces)):
        return False
    return all(len(piece) == 1 for piece in pieces) or (len(pieces) == 1 and len(pieces[0]) <= 3)


@lru_cache(maxsize=2**16)
def _display(name: str, may_turn: bool) -> str:
    if PLAIN_NAME.fullmatch(name):
        return name  # Most names need nothing done, and this is much faster.
    name = NOT_NAME.sub("", ET_AL.sub("", clean_text(name)).strip(" ,;"))
    if name.lower() in {"[anonymous]", "[no author name available]", "na", "n/a", "nan"}:
        return ""
    is_protected = name[:1] == "{" and not re.search(r"[{}]", re.sub(r"{[^{}]*}", "", name[1:-1]))
    if is_protected and not GROUP.search(name):
        name = name.replace(",", " ")  # Or it would be read back as "Last, First".
    if is_protected or GROUP.search(name):  # An organisation has no given name to move.
        return ON_BEHALF.sub("", " ".join(strip_latex(name).split()))
    if "," not in name and not may_turn:
        return " ".join(strip_latex(_without_brackets(name)).replace("~", " ").split())
    if match := INITIALS_LIKE_A_SUFFIX.fullmatch(name):
        name = f"{match[1]}, {'. '.join(match[2])}."
    return display_name(name)
