"""Words that say nothing about a paper's subject (thesis 5.1)."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lda.text.tokens import fold

_LISTS = Path(__file__).parent / "stop_lists"


def stop_words(language: str) -> frozenset[str]:
    """A language's function words, folded."""
    return _read(language)


def filler_words(language: str) -> frozenset[str]:
    """Words of scholarly prose, such as "propose": searchable, but noise in a topic."""
    return _read(f"{language}-filler")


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
