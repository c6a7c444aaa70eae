"""Words that say nothing about a paper's subject (thesis 5.1)."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lda.text.tokens import fold

_LISTS = Path(__file__).parent / "stop_lists"
_LONGEST_WORD = 50
# A pair with a Chinese particle or Japanese hiragana is mostly grammar, or straddles two words.
_GRAMMAR = re.compile("[的了是们們这這\u3041-\u309f]")


def stop_words(language: str) -> frozenset[str]:
    """A language's function words, folded."""
    return _read(language)


def filler_words(language: str) -> frozenset[str]:
    """Words of scholarly prose, such as "propose": searchable, but noise in a topic.

    Each stands for all the words with its stem. One whose stem has another meaning belongs among
    the stop words, which match exactly: "several" would take "severe" with it.
    """
    return _read(f"{language}-filler")


def is_noise(word: str) -> bool:
    """Whether no topic should have it: a number, a lone character, or a scrap of grammar."""
    return not 2 <= len(word) <= _LONGEST_WORD or word.isnumeric() or bool(_GRAMMAR.search(word))


def tailored_stop_list(
    paper_counts: NDArray[np.integer], n_papers: int, *, min_papers: int, max_share: float
) -> NDArray[np.bool_]:
    """Mark the terms at either end of Figure 25: too rare to learn, or too common to tell."""
    return (paper_counts < min_papers) | (paper_counts > max_share * n_papers)


@cache
def _read(name: str) -> frozenset[str]:
    path = _LISTS / f"{name}.txt"
    if not path.exists():
        return frozenset()
    return frozenset(fold(path.read_text(encoding="utf-8")).split())
