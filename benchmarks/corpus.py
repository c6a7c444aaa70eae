"""The corpora that benchmarks share, tokenised once by a neutral tokeniser and cached."""

import hashlib
import json
import lzma
import re
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path
from scipy import sparse

CACHE = user_cache_path("berrypick") / "benchmarks"


def read_papers(path: Path) -> list[dict[str, Any]]:
    """Papers from JSON Lines, as `berrypick papers` prints them, compressed with xz or not."""
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def load(path: Path) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Papers by stems and papers by authors, with the papers in a fixed random order."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    files = [CACHE / f"{digest}-{name}.npz" for name in ("counts", "authors")]
    if not all(file.exists() for file in files):
        CACHE.mkdir(parents=True, exist_ok=True)
        for file, matrix in zip(files, _tokenise(read_papers(path)), strict=True):
            sparse.save_npz(file, matrix, compressed=False)
    counts, authors = (sparse.csr_array(sparse.load_npz(file)) for file in files)
    return counts, authors


def _tokenise(papers: list[dict[str, Any]]) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    import Stemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    stemmer = Stemmer.Stemmer("porter")

    def stems(paper: dict[str, Any]) -> list[str]:
        words = re.findall(r"[a-z0-9]{2,}", f"{paper['title']} {paper['abstract']}".lower())
        return stemmer.stemWords([word for word in words if word not in ENGLISH_STOP_WORDS])

    papers = [papers[i] for i in np.random.default_rng(0).permutation(len(papers))]
    counts = CountVectorizer(analyzer=stems, min_df=5, max_df=0.2).fit_transform(papers)
    names = CountVectorizer(analyzer=lambda paper: paper["authors"], binary=True)
    return counts, names.fit_transform(papers)


def long_documents(counts: sparse.csr_array, size: int = 40) -> sparse.csr_array:
    """Stand-ins for full texts: each joins `size` abstracts that share their most telling word."""
    rarity = np.log(counts.shape[0] / np.maximum(1, counts.astype(bool).sum(axis=0)))
    order = np.argsort((counts * rarity).tocsr().argmax(axis=1), kind="stable")
    groups = np.random.default_rng(0).permutation(-(-len(order) // size))
    rows = groups[np.arange(len(order)) // size]
    return sparse.csr_array((np.ones(len(order), np.int64), (rows, order))) @ counts


def hold_out(counts: sparse.csr_array, n_train: int, n_test: int) -> tuple[Any, Any]:
    """Training and test documents, without the words that training never sees."""
    train, test = counts[n_test : n_test + n_train], counts[:n_test]
    known = np.flatnonzero(train.sum(axis=0))
    return train[:, known], test[:, known]


def word_lists(counts: sparse.csr_array) -> list[list[str]]:
    """The documents as peers take them: each word is its column number, in random order."""
    rng = np.random.default_rng(0)
    names = np.array([str(column) for column in range(counts.shape[1])], object)
    words = names[np.repeat(counts.indices, counts.data)]
    return [rng.permutation(row).tolist() for row in np.split(words, counts.sum(1).cumsum()[:-1])]
