"""Author names: one key for all the ways to write a name, and which keys may be one person."""

import re
from dataclasses import dataclass

from lda.text.latex import strip_latex
from lda.text.tokens import fold

_SUFFIX = re.compile(r"(?:,\s?|\s)(Jr|Sr|JR|SR|II|III|IV)\b\.?(?=,|$)")
_AFFILIATION = re.compile(r"\([^()]*\)|\S*@\S*")
_DOTTED_INITIALS = re.compile(r"(?:-?[^\W\d_]\.)+[^\W\d_]?")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~\u2010-\u2015\u2018\u2019]")
_GIVEN_SEPARATORS = re.compile(r"[.\-\u2010-\u2015]")
_GROUP = re.compile("collaboration|consortium|team|group|project|labs?|research", re.IGNORECASE)

# Family names that their bearers often write in capitals, where they would pass for initials.
_SHORT_NAMES = re.compile(
    "BAI|CAI|CAO|CHO|DAI|DU|FAN|FU|GAO|GU|GUO|HAN|HE|HO|HU|ITO|JIN|KIM|LAM|LE|LEE|LI|LIM|LIN|LIU"
    "|LU|LUO|MA|NG|PAN|QI|QIN|ROY|SHI|SU|SUN|TAN|WEI|WU|XIA|XIE|XU|YAN|YAO|YE|YU|ZHU"
)


@dataclass(frozen=True)
class Name:
    """A name's folded parts. Particles such as "van" count among the given names."""

    family: str
    given: tuple[str, ...] = ()
    suffix: str = ""

    @property
    def key(self) -> str:
        """The same for every spelling of the name, fit for a URL, and sorted by family name."""
        return "-".join([self.family, *self.given]) + (f".{self.suffix}" if self.suffix else "")

    @classmethod
    def from_key(cls, key: str) -> "Name":
        parts, _, suffix = key.partition(".")
        family, *given = parts.split("-")
        return cls(family, tuple(given), suffix)

    def may_be(self, other: "Name") -> bool:
        """Whether nothing contradicts: "J. Müller" may be "Jan Müller", "Jana Müller" may not."""
        if self.family != other.family or len({self.suffix, other.suffix} - {""}) > 1:
            return False
        if "".join(self.given) == "".join(other.given):
            return True
        return all(map(_same_or_initial, self.given, other.given))


def display_name(written: str) -> str:
    """The name in reading order, without LaTeX or affiliation: "Müller, J." is "J. Müller"."""
    words, suffix = _reading_order(written)
    return " ".join([*words, suffix]).strip()


def parse_name(written: str) -> Name:
    """Understand "Given Family", "Family, Given" and "Family JK", in any case or accent style."""
    words, suffix = _reading_order(written)
    words = [word for word in words if _letters(word)]
    if not words:
        return Name("")

    *given_words, family = words
    given: list[str] = []
    for word in given_words:
        if _is_bare_initials(word) and not family.isupper():
            given.extend(fold(word))
        else:
            given.extend(map(_letters, _GIVEN_SEPARATORS.split(word)))
    return Name(_letters(family), tuple(filter(None, given)), _letters(suffix))


def _reading_order(written: str) -> tuple[list[str], str]:
    text = strip_latex(written).replace("~", " ")
    if "(" in text or "@" in text:
        text = _AFFILIATION.sub(" ", text[:500])
    text = " ".join(text.split())

    suffix = ""
    if match := _SUFFIX.search(text):
        text, suffix = text[: match.start()] + text[match.end() :], match[0].strip(", ")

    family, comma, given = text.partition(",")
    if comma:
        return given.replace(",", " ").split() + family.split(), suffix
    return _family_last(re.sub(r"\.(?=[^\W\d_]{2})", ". ", text).split()), suffix


def _family_last(words: list[str]) -> list[str]:
    """Turn Scopus's "Müller J.K.", PubMed's "Müller JK" and "WANG Wei" round."""
    if not words or _DOTTED_INITIALS.fullmatch(words[0]):
        return words
    if _is_family_in_capitals(words):
        return [*words[1:], words[0]]
    cut = len(words)
    while cut > 1 and (
        _DOTTED_INITIALS.fullmatch(words[cut - 1])
        or (_is_bare_initials(words[cut - 1]) and not words[0].isupper())
    ):
        cut -= 1
    return words[cut:] + words[:cut]


def _is_family_in_capitals(words: list[str]) -> bool:
    """As in "WANG Wei" and "DUPONT Jean-Marc", but not "ATLAS Collaboration"."""
    first, *rest = words
    is_name = first.isalpha() and first.isupper() and not _is_bare_initials(first)
    return is_name and len(rest) == 1 and not rest[0].isupper() and not _GROUP.fullmatch(rest[0])


def _is_bare_initials(word: str) -> bool:
    return len(word) <= 3 and word.isupper() and word.isalpha() and not _SHORT_NAMES.fullmatch(word)


def _letters(word: str) -> str:
    return _PUNCTUATION.sub("", fold(word))


def _same_or_initial(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]
