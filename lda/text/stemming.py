"""One term for all the forms of a word: its stem or its lemma."""

import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType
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

_IMPORTING = threading.Lock()


def normalize(word: str, language: str = "english", normalization: Normalization = "stem") -> str:
    """The folded stem or lemma of a word. English uses Porter's stemmer, as the thesis does."""
    if not word.isalpha() or not 2 < len(word) <= _LONGEST_WORD:
        return fold(word)
    word = fold(word) if language == "english" else word.lower()
    return fold(_normalizer(language, normalization)(word) or word)


@cache
def _normalizer(language: str, normalization: Normalization) -> Callable[[str], str]:
    if language not in LANGUAGES:
        raise ValueError(f"There is no stemmer for {language}. Choose from {', '.join(LANGUAGES)}.")
    if normalization == "lemma":
        from simplemma import lemmatize

        return lambda word: lemmatize(word, LANGUAGES[language])

    with _IMPORTING:
        if language == "english":
            return _import_porter().PorterStemmer().stem
        return import_module("nltk.stem.snowball").SnowballStemmer(language).stem


def _import_porter() -> ModuleType:
    """Import ``nltk.stem.porter`` without the rest of NLTK.

    A query needs the stemmer for any word that the collection lacks. A plain import would first
    run ``nltk/__init__.py``, which loads all of NLTK and SciPy's statistics and takes seconds.
    So the two parent packages are stood in for by empty ones, and afterwards ``sys.modules`` is
    put back as it was: a later ``import nltk`` gets the real thing. No thread can meet the empty
    packages, as long as NLTK is imported only in this file, under ``_IMPORTING``.
    """
    if "nltk" not in sys.modules:
        try:
            for package in ("nltk", "nltk.stem"):
                if spec := find_spec(package):
                    sys.modules[package] = module_from_spec(spec)
            return import_module("nltk.stem.porter")
        finally:
            for name in list(sys.modules):
                if name.partition(".")[0] == "nltk":
                    del sys.modules[name]
    return import_module("nltk.stem.porter")
