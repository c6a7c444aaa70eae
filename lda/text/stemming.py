"""One term for all the forms of a word: its stem or its lemma."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from lda.text.tokens import fold

Normalization = Literal["stem", "lemma"]

# The languages of NLTK's Snowball stemmers, with their ISO 639-1 codes.
LANGUAGES = {
    "arabic": "ar", "danish": "da", "dutch": "nl", "english": "en", "finnish": "fi",
    "french": "fr", "german": "de", "hungarian": "hu", "italian": "it", "norwegian": "nb",
    "portuguese": "pt", "romanian": "ro", "russian": "ru", "spanish": "es", "swedish": "sv",
}  # fmt: skip

# Nothing longer is a word with endings, and some stemmers are quadratic in the length.
_LONGEST_WORD = 64


def normalize(word: str, language: str = "english", normalization: Normalization = "stem") -> str:
    """The folded stem or lemma of a word. English uses Porter's stemmer, as the thesis does."""
    if not word.isalpha() or not 2 < len(word) <= _LONGEST_WORD:
        return fold(word)
    word = fold(word) if language == "english" else word.lower()
    return fold(_normalizer(language, normalization)(word) or word)


@cache
def _normalizer(language: str, normalization: Normalization) -> Callable[[str], str]:
    # Both libraries are slow to import, and most searches need neither.
    if language not in LANGUAGES:
        raise ValueError(f"There is no stemmer for {language}. Choose from {', '.join(LANGUAGES)}.")
    if normalization == "lemma":
        from simplemma import lemmatize

        return lambda word: lemmatize(word, LANGUAGES[language])

    from nltk.stem import PorterStemmer, SnowballStemmer

    return (PorterStemmer() if language == "english" else SnowballStemmer(language)).stem
