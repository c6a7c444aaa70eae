"""Readable labels: a topic's best words, joined into phrases where its papers join them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lda.text.tokens import split_words
from search.index.reader import Field, Index
from search.store import Array

PARTS = 3
_PAPERS = 60
_TERMS = 30
_LONGEST_PHRASE = 3
_MIN_USES = 3
# A phrase stands for a word if it accounts for this share of the word's uses.
_MIN_SHARE = 0.3
_MIN_SHARE_TO_EXTEND = 0.6

Phrase = tuple[int, ...]


def label_topic(index: Index, terms: Array, docs: Array) -> str:
    """Label the topic that has these best terms and papers."""
    text = _Text.of(index, docs[:_PAPERS])
    uses = text.count_phrases(terms[:_TERMS])

    parts: list[str] = []
    named: set[int] = set()
    for term in terms[:_TERMS].tolist():
        if term in named:
            continue
        phrase = _grow((term,), uses)
        if len(named.intersection(phrase)) * 2 > len(phrase):
            continue
        named.update(phrase)
        parts.append(text.spell(phrase) if len(phrase) > 1 else index.vocabulary.display[term])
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


@dataclass(frozen=True)
class _Text:
    """The titles and abstracts of some papers, end to end, with their field boundaries."""

    index: Index
    docs: Array
    tokens: Array

    @classmethod
    def of(cls, index: Index, docs: Array) -> "_Text":
        fields = [
            index.tokens[len(Field) * doc + field]
            for doc in docs.tolist()
            for field in (Field.TITLE, Field.ABSTRACT)
        ]
        return cls(index, docs, np.concatenate(fields))

    def count_phrases(self, terms: Array) -> Counter[Phrase]:
        """Every run of different words that are all among ``terms``."""
        wanted = np.isin(self.tokens, terms)
        uses: Counter[Phrase] = Counter()
        for length in range(1, min(_LONGEST_PHRASE, len(wanted)) + 1):
            inside = sliding_window_view(wanted, length).all(axis=1)
            runs = sliding_window_view(self.tokens, length)[inside].tolist()
            uses.update(tuple(run) for run in runs if len(set(run)) == length)
        return uses

    def spell(self, phrase: Phrase) -> str:
        """The phrase as these papers most often write it: "machine learning", not its stems."""
        spellings: Counter[str] = Counter()
        for doc in self.docs.tolist():
            tokens = self.index.tokens_of(doc, Field.ABSTRACT).tolist()
            starts = [i for i, term in enumerate(tokens) if term == phrase[0]]
            starts = [i for i in starts if tuple(tokens[i : i + len(phrase)]) == phrase]
            if starts:
                words = split_words(self.index.paper(doc).abstract)
                spellings.update(" ".join(words[i : i + len(phrase)]) for i in starts)
            if spellings.total() >= 20:
                break

        plain = " ".join(self.index.vocabulary.display[term] for term in phrase)
        return max(spellings, key=spellings.__getitem__, default=plain)
