"""Splitting text into words, in any script."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

from lda.text.latex import strip_latex

_LANGUAGE_NAME = r"\b[A-Za-z](?:\+\+|#)(?!\w)"  # C++, C#, F#
_ASCII_WORD = re.compile(rf"{_LANGUAGE_NAME}|[A-Za-z0-9]+")
_ASCII_SEPARATORS = bytes(code if chr(code).isalnum() else 32 for code in range(256))
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ]"

# Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points. Marks in other scripts
# are letters in their own right.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def fold(text: str) -> str:
    """Drop what people leave out when they type: case, accents and ligatures."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    plain = _OPTIONAL_MARKS.sub("", decomposed).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", plain)


def plain_text(text: str) -> str:
    """The text without LaTeX, ligatures or soft hyphens."""
    text = strip_latex(text)
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("\u00ad", "")


def split_words(text: str) -> list[str]:
    """The words of a text's ``plain_text``, as they are spelt there."""
    text = plain_text(text)
    if text.isascii() and "++" not in text and "#" not in text:
        # Nearly all abstracts end here, which is much faster than a regular expression.
        return text.encode().translate(_ASCII_SEPARATORS).decode().split()
    return [word for _, _, word in word_spans(text)]


def word_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word with its start and end, in text that is taken as it stands.

    A script written without spaces gives every character and, between two characters, the pair.
    The words of any part of such a text are then a run of the words of the whole, so keywords
    and phrases of any length match without a dictionary.
    """
    pattern = _ASCII_WORD if text.isascii() else _unicode_word()
    for match in pattern.finditer(text):
        start, end = match.span()
        if match.lastgroup != "unspaced":
            yield start, end, match[0]
            continue
        for position in range(start, end):
            yield position, position + 1, text[position]
            if position + 1 < end:
                yield position, position + 2, text[position : position + 2]


@cache
def _unicode_word() -> Any:
    import regex  # Knows scripts and marks, unlike re, but is slow to import.

    letter = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
    return regex.compile(rf"{_LANGUAGE_NAME}|(?P<unspaced>{_UNSPACED}+)|{letter}+", regex.VERSION1)
