"""The words of a collection, and the term that each of them stands for."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lda.text.stemming import Normalization, normalize
from lda.text.stop_words import stop_words
from lda.text.tokens import fold, split_words
from search.index.spelling import closest_word, letter_set
from search.store import Array, Folder, FolderWriter

UNKNOWN = -1

# Stop words are terms too, for phrases. The mark keeps "on" apart from a stem spelt the same.
_STOP_MARK = "_"
# Title case and sentence starts inflate capitals, so they must dominate to be shown.
_LOWER_CASE_WEIGHT = 4


class Vocabulary:
    """Terms are numbered in the order of their ``keys``, which are stems and never shown."""

    def __init__(self, folder: Folder) -> None:
        self.language: str = folder.manifest["language"]
        self.normalization: Normalization = folder.manifest["normalization"]
        self.keys = folder.keys("term_keys")
        self.display = folder.strings("term_display")
        self.is_stop = folder.array("term_is_stop")
        self.counts = folder.array("term_counts")
        self.paper_counts = folder.array("term_paper_counts")
        self.idf = folder.array("term_idf")

        self._words = folder.keys("words")
        self._word_terms = folder.array("word_terms")
        self._word_counts = folder.array("word_counts")
        self._word_letters = folder.array("word_letters")
        self._word_lengths = folder.array("word_lengths")
        self.term = lru_cache(maxsize=1 << 16)(self._term)

    def __len__(self) -> int:
        return len(self.keys)

    def analyze(self, text: str) -> list[int]:
        """The term of each word of the text, stop words included; UNKNOWN where there is none."""
        return [self.term(word) for word in split_words(text)]

    def known_term(self, word: str) -> int:
        """The term of a word that occurs in the collection in this very form, or UNKNOWN."""
        position = self._words.find(fold(word))
        return UNKNOWN if position is None else int(self._word_terms[position])

    def with_prefix(self, prefix: str) -> Array:
        """The terms of all words that begin so."""
        found = self._words.with_prefix(fold(prefix))
        return np.unique(self._word_terms[found.start : found.stop])

    def suggest(self, word: str) -> str | None:
        """The collection's word that a misspelt one most likely means."""
        return closest_word(
            fold(word), self._words, self._word_letters, self._word_lengths, self._word_counts
        )

    def _term(self, word: str) -> int:
        term = self.known_term(word)
        if term != UNKNOWN:
            return term
        position = self.keys.find(_term_key(word, self.language, self.normalization))
        return UNKNOWN if position is None else position


def write_vocabulary(
    writer: FolderWriter,
    spellings: Sequence[str],
    counts: Array,
    language: str,
    normalization: Normalization,
) -> tuple[Array, Array]:
    """Group spellings into words and words into terms.

    Returns each spelling's term, and which terms are stop words.
    """
    folded = [fold(spelling) for spelling in spellings]
    word_counts: dict[str, int] = defaultdict(int)
    usual: dict[str, tuple[int, str]] = {}
    for spelling, word, count in zip(spellings, folded, counts.tolist(), strict=True):
        word_counts[word] += count
        candidate = (count * (_LOWER_CASE_WEIGHT if spelling.islower() else 1), spelling)
        usual[word] = max(usual.get(word, candidate), candidate)

    words = sorted(usual)
    key_of = {word: _term_key(usual[word][1], language, normalization) for word in words}
    keys = sorted(set(key_of.values()))
    term_of = {key: term for term, key in enumerate(keys)}
    display = {key_of[word]: usual[word][1] for word in sorted(words, key=word_counts.__getitem__)}
    is_stop = np.array([key.startswith(_STOP_MARK) for key in keys], bool)

    writer.manifest.update(language=language, normalization=normalization)
    writer.keys("words", words)
    writer.keys("term_keys", keys)
    writer.strings("term_display", (display[key] for key in keys))
    writer.arrays(
        term_is_stop=is_stop,
        word_terms=np.array([term_of[key_of[word]] for word in words], np.int32),
        word_counts=np.array([word_counts[word] for word in words], np.int64),
        word_letters=np.array([letter_set(word) for word in words], np.uint32),
        word_lengths=np.array([min(len(word), 255) for word in words], np.uint8),
    )
    return np.array([term_of[key_of[word]] for word in folded], np.int32), is_stop


def _term_key(word: str, language: str, normalization: Normalization) -> str:
    if fold(word) in stop_words(language):
        return _STOP_MARK + fold(word)
    return normalize(word, language, normalization)
