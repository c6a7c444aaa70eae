"""Titles and abstracts as HTML: formulas as MathML, other LaTeX as text, query words marked."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString

from lda.text.latex import FORMULA, REFERENCE, decode_accents, strip_latex
from lda.text.tokens import fold, word_spans
from search.formulas import mathml, spelt_out
from search.index.vocabulary import Vocabulary

SNIPPET_LENGTH = 230
_LEAD_IN = 50
_MAX_FORMULAS = 300

# While text is cut and marked, one private-use character stands for each formula.
_FIRST_STAND_IN = 0xF0000
_STAND_IN = re.compile("[\U000f0000-\U000ffffd]")
_NO_LETTER = re.compile("[\u2010-\u2027\U000f0000-\U000ffffd]")
_NOT_ASCII = re.compile(r"(?<![^ ])[!-~]*+[^ -~][^ ]*")  # From space to space.
_WORD = re.compile(r"[A-Za-z](?:\+\+|#)|[A-Za-z0-9]+")
_TYPOGRAPHY = {"``": "“", "''": "”", "---": "—", "--": "–", "\\ldots": "…", "\\dots": "…"}
_TYPOGRAPHIC = re.compile(r"``|''|(?<![-/])-{2,3}(?![->])|\\l?dots\b|(?<=[\w.])~(?=[\w\\(\[])")
_STYLE_GROUP = re.compile(r"\{\\(?:em|it|bf|sc|tt|sl|sf|rm)\b\s*")
_KEPT_CAPITALS = re.compile(r"\{+([^\W_][\w -]*)\}+")  # BibTeX's "{B}ayesian".

Span = tuple[int, int, str]  # A word, after its start and end.


@dataclass(frozen=True)
class Typeset:
    text: str
    formulas: tuple[str, ...]
    as_mathml: Callable[[str], str]

    @property
    def plain(self) -> str:
        """For labels and window titles, which cannot hold markup."""
        return self.with_formulas(self.text, spelt_out)

    def html(self, marks: list[range] | None = None, within: range | None = None) -> SafeString:
        within = range(len(self.text)) if within is None else within
        text = self.text
        # Most texts have nothing to escape, and looking once is cheaper than escaping each piece.
        safe = escape if "<" in text or ">" in text or "&" in text else str
        pieces, position = ["… "] if within.start else [], within.start
        for mark in marks or ():
            start, stop = mark.start, mark.stop
            if start >= position and stop <= within.stop:
                pieces.append(f"{safe(text[position:start])}<mark>{safe(text[start:stop])}</mark>")
                position = stop
        pieces.append(safe(text[position : within.stop]))
        pieces.append("\u00a0…" if within.stop < len(text) else "")
        return SafeString(self.with_formulas("".join(pieces), self.as_mathml))

    def snippet(self, marks: list[range]) -> range:
        """The stretch of whole words with the most different marked words, the earliest such."""
        text = self.text
        if len(text) <= SNIPPET_LENGTH + _LEAD_IN:
            return range(len(text))

        places = [mark.start for mark in marks[:40]]
        words = [text[mark.start : mark.stop][:5].lower() for mark in marks[:40]]

        def variety(start: int) -> int:
            stop = start + SNIPPET_LENGTH - 15
            return len(set(words[bisect_left(places, start) : bisect_left(places, stop)]))

        start = max([0, *(at - _LEAD_IN for at in places if at > _LEAD_IN)], key=variety)
        if start:
            sentence = text.rfind(". ", start - 1, start + _LEAD_IN)
            space = sentence + 1 if sentence >= 0 else text.find(" ", start, start + _LEAD_IN)
            start = space + 1 if space >= 0 else start
        stop = min(start + SNIPPET_LENGTH, len(text))
        space = text.rfind(" ", stop - 30, stop) if stop < len(text) else -1
        return range(start, space if space > start else stop)

    def with_formulas(self, text: str, write: Callable[[str], str]) -> str:
        """Put the formulas back into any part of the text."""
        if not self.formulas:
            return text
        return _STAND_IN.sub(lambda at: write(self.formulas[ord(at[0]) - _FIRST_STAND_IN]), text)


class Marker:
    """Finds the words of a text that stand for any of some terms."""

    def __init__(self, vocabulary: Vocabulary, terms: Collection[int]) -> None:
        self.vocabulary = vocabulary
        self.terms = set(terms)
        # Only words that begin as a term does are worth looking up. Stems change their last letter.
        self.beginnings = {
            fold(vocabulary.display[term])[: min(max(len(vocabulary.keys[term]) - 1, 1), 4)]
            for term in terms
        }

    def __call__(self, text: str) -> list[range]:
        if not self.terms:
            return []
        # A lemma need not begin as its word does: "mouse" stands for "mice".
        is_lemma = self.vocabulary.normalization == "lemma"
        spans = word_spans(text) if is_lemma else sorted(set(self._candidates(text)))
        term = self.vocabulary.term
        return [range(start, end) for start, end, word in spans if term(word) in self.terms]

    def _candidates(self, text: str) -> Iterator[Span]:
        """Every word is looked at only in the stretches that have letters beyond ASCII."""
        text = text if text.isascii() else _NO_LETTER.sub(" ", text)
        if not text.isascii():
            for stretch in _NOT_ASCII.finditer(text):
                at = stretch.start()
                yield from ((at + a, at + b, word) for a, b, word in word_spans(stretch[0]))
            text = _NOT_ASCII.sub(lambda stretch: " " * len(stretch[0]), text)
        yield from self._likely_words(text)

    def _likely_words(self, text: str) -> Iterator[Span]:
        lower = text.lower()
        for beginning in self.beginnings:
            start = lower.find(beginning)
            while start >= 0:
                if not lower[start - 1 : start].isalnum() and (word := _WORD.match(text, start)):
                    yield start, word.end(), word[0]
                start = lower.find(beginning, start + 1)


def typeset(source: str, as_mathml: Callable[[str], str] = mathml) -> Typeset:
    formulas: list[str] = []

    def stand_in(match: re.Match[str]) -> str:
        if match.lastgroup is None or len(formulas) == _MAX_FORMULAS:
            return match[0]
        formulas.append(match[match.lastgroup])
        return chr(_FIRST_STAND_IN + len(formulas) - 1)

    text = source if source.isascii() else _STAND_IN.sub("", source)
    if "$" in text or "\\" in text:
        text = FORMULA.sub(stand_in, text)
    text = decode_accents(text)
    if "`" in text or "''" in text or "--" in text or "dots" in text or "~" in text:
        text = _TYPOGRAPHIC.sub(lambda match: _TYPOGRAPHY.get(match[0], " "), text)
    if "\\" in source:
        text = strip_latex(_STYLE_GROUP.sub("{", REFERENCE.sub("", text)))
        text = re.sub(r" +([.,;:)])", r"\1", text)
    elif "{" in text:
        text = _KEPT_CAPITALS.sub(r"\1", text)
    if "  " in text or "\n" in text:
        text = " ".join(text.split())
    return Typeset(text.strip(), tuple(formulas), as_mathml)
