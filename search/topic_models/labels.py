"""Readable labels: a topic's best words, joined into phrases where its papers join them."""

from collections import Counter
from string import ascii_lowercase

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lda.text.tokens import plain_text, word_spans
from search.index.reader import Field, Index
from search.store import Array, offsets_of

PARTS = 3
_PAPERS = 60
_TERMS = 30
_LONGEST_PHRASE = 3
_MIN_USES = 3
_SPELLINGS_SAMPLED = 15
# A phrase stands for a word if it accounts for this share of the word's uses.
_MIN_SHARE = 0.3
_MIN_SHARE_TO_EXTEND = 0.6
_FIELDS = (Field.TITLE, Field.ABSTRACT)

Phrase = tuple[int, ...]


def label_topic(index: Index, terms: Array, docs: Array) -> str:
    """Label the topic that has these best terms and papers."""
    text = _Text(index, docs[:_PAPERS])
    # No model has single letters, but phrases such as "k-means" do.
    letters = [index.vocabulary.known_term(letter) for letter in ascii_lowercase]
    letters = [term for term in letters if term >= 0 and not index.vocabulary.is_stop[term]]
    uses = text.count_phrases(terms[:_TERMS].tolist() + letters)

    parts: list[str] = []
    named: set[int] = set()
    for term in terms[:_TERMS].tolist():
        if term in named:
            continue
        phrase = _grow((term,), uses)
        if len(named.intersection(phrase)) * 2 > len(phrase):
            continue
        named.update(phrase)
        parts.append(text.spell(phrase))
        if len(parts) == PARTS:
            break
    return ", ".join(parts)


def _grow(phrase: Phrase, uses: Counter[Phrase]) -> Phrase:
    """Add a word at either end for as long as the longer phrase is the usual one."""
    longer = [other for other in uses if phrase in (other[1:], other[:-1])]
    best = max(longer, key=uses.__getitem__, default=None)
    share = _MIN_SHARE if len(phrase) == 1 else _MIN_SHARE_TO_EXTEND
    if best is None or uses[best] < max(_MIN_USES, share * uses[phrase]):
        return phrase
    return _grow(best, uses)


class _Text:
    """The titles and abstracts of some papers, end to end, with their field boundaries."""

    def __init__(self, index: Index, docs: Array) -> None:
        self.index = index
        self.fields = [(doc, field) for doc in docs.tolist() for field in _FIELDS]
        lists = [index.tokens[len(Field) * doc + field] for doc, field in self.fields]
        tokens = np.concatenate(lists)
        # Without Chinese's single characters, the pairs that make up a word follow one another.
        self.places = np.flatnonzero(~np.isin(tokens, _lone_characters(index, tokens)))
        self.tokens = tokens[self.places]
        self.starts = offsets_of(np.array([len(tokens) for tokens in lists]))
        self._spans: dict[int, tuple[str, list[tuple[int, int, str]]]] = {}

    def count_phrases(self, terms: list[int]) -> Counter[Phrase]:
        """Every run of different words that are all among ``terms``."""
        wanted = np.isin(self.tokens, terms)
        uses: Counter[Phrase] = Counter()
        for length in range(1, min(_LONGEST_PHRASE, len(wanted)) + 1):
            inside = sliding_window_view(wanted, length).all(axis=1)
            runs = sliding_window_view(self.tokens, length)[inside].tolist()
            uses.update(tuple(run) for run in runs if len(set(run)) == length)
        return uses

    def spell(self, phrase: Phrase) -> str:
        """The phrase as these papers most often write it.

        One stem is "community" in a topic about networks and "communication" in one about radio.
        """
        usual = [self.index.vocabulary.display[term] for term in phrase]
        matches = (sliding_window_view(self.tokens, len(phrase)) == phrase).all(axis=1)
        starts = np.flatnonzero(matches)[:_SPELLINGS_SAMPLED]
        runs = (self.places[start : start + len(phrase)] for start in starts)
        spellings = Counter(filter(None, (self._written_at(run, usual) for run in runs)))
        return max(spellings, key=spellings.__getitem__, default=" ".join(usual))

    def _written_at(self, places: Array, usual: list[str]) -> str:
        """What is written there, with capitals only where they are usual."""
        field = int(self.starts.searchsorted(places[0], "right")) - 1
        text, spans = self._words_of(field)
        if len(spans) != self.starts[field + 1] - self.starts[field] - 1:
            return ""  # A later release cuts this text differently than the index did.

        written, reached = "", 0
        for place, model in zip(places - self.starts[field], usual, strict=True):
            start, end, word = spans[place]
            if written and start > reached:
                written += "-" if text[start - 1] == "-" else " "
            written += _cased_like(word, model)[max(reached - start, 0) :]
            reached = end
        return written

    def _words_of(self, field: int) -> tuple[str, list[tuple[int, int, str]]]:
        if field not in self._spans:
            doc, kind = self.fields[field]
            paper = self.index.paper(doc)
            text = plain_text(paper.title if kind == Field.TITLE else paper.abstract)
            self._spans[field] = text, list(word_spans(text))
        return self._spans[field]


def _lone_characters(index: Index, tokens: Array) -> list[int]:
    vocabulary = index.vocabulary
    # Terms are sorted, and Thai is the first of the scripts without spaces.
    others = np.unique(tokens[tokens >= vocabulary.keys.with_prefix("\u0e00").start])
    return [term for term in others.tolist() if len(vocabulary.keys[term]) == 1]


def _cased_like(word: str, model: str) -> str:
    if word.lower() == model.lower():
        return model
    return word.lower() if model.islower() else word
