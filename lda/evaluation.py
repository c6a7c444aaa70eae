"""Measures by which to judge and compare topic models. Importing this does not load numba."""

from typing import Any, Protocol

import numpy as np
from scipy import sparse

from lda.validation import count_matrix, whole_number

_ENTRIES_AT_ONCE = 2**22  # Bounds the memory of scoring.


class Fitted(Protocol):
    topic_word_: np.ndarray

    def transform(self, counts: Any) -> np.ndarray: ...


def split_documents(counts: Any, seed: int = 0) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Deal each document's tokens at random into a seen and an unseen half."""
    counts = count_matrix(counts)
    lengths = counts.sum(axis=1)
    documents = np.repeat(np.arange(len(lengths)), lengths)
    order = np.lexsort((np.random.default_rng(seed).random(len(documents)), documents))
    words = np.repeat(counts.indices, counts.data)[order]
    is_seen = (np.arange(len(words)) - (np.cumsum(lengths) - lengths)[documents]) % 2 == 0
    entries = np.ones(is_seen.sum(), np.int32), (documents[is_seen], words[is_seen])
    seen = sparse.csr_array(entries, shape=counts.shape)
    return seen, counts - seen


def perplexity(doc_topic: np.ndarray, topic_word: np.ndarray, counts: Any) -> float:
    """exp(-mean log probability) of the tokens in `counts`, under the given mixtures."""
    entries = count_matrix(counts).tocoo()
    if entries.shape != (len(doc_topic), topic_word.shape[1]):
        raise ValueError("counts must have a row for each mixture and a column for each term.")
    if entries.nnz == 0:
        raise ValueError("There is nothing to score: no document has enough words.")
    word_topic, total = np.ascontiguousarray(topic_word.T), 0.0
    step = _ENTRIES_AT_ONCE // len(topic_word)
    for start in range(0, entries.nnz, step):
        part = slice(start, start + step)
        joint = doc_topic[entries.row[part]] * word_topic[entries.col[part]]
        total += np.sum(entries.data[part] * np.log(joint.sum(axis=1, dtype=np.float64)))
    return float(np.exp(-total / entries.data.sum()))


def held_out_perplexity(model: Fitted, counts: Any, *, seed: int = 0, **given: Any) -> float:
    """Document completion: infer each mixture from half of the words, and score the rest.

    `counts` holds documents that the model was not fitted to. `given` goes to `transform`.
    """
    seen, unseen = split_documents(counts, seed)
    return perplexity(model.transform(seen, **given), model.topic_word_, unseen)


def top_words(
    topic_word: np.ndarray,
    n_words: int = 10,
    *,
    relevance: float = 1.0,
    word_counts: np.ndarray | None = None,
) -> np.ndarray:
    """Each topic's best words, as column numbers, by relevance (Sievert and Shirley 2014).

    A `relevance` of 1 ranks by probability, and 0 by lift over the word's share of `word_counts`.
    """
    n_words = whole_number("n_words", n_words, 1)
    if not 0 <= relevance <= 1:
        raise ValueError(f"relevance must be between 0 and 1, not {relevance!r}.")
    discount = np.ones(topic_word.shape[1])
    if relevance < 1:
        if word_counts is None:
            raise ValueError("A relevance below 1 needs word_counts, each term's frequency.")
        frequency = np.asarray(word_counts, np.float64).ravel()
        discount = np.where(frequency > 0, frequency, np.inf) ** (relevance - 1)
    return np.array([largest(row * discount, n_words) for row in topic_word])


def largest(scores: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n largest scores. Ties go to the earlier position."""
    n = min(n, len(scores))
    if n == 0:
        return np.empty(0, np.intp)
    candidates = np.flatnonzero(scores >= np.partition(scores, -n)[-n])
    return candidates[np.argsort(-scores[candidates], kind="stable")[:n]]


def npmi(topic_word: np.ndarray, counts: Any, n_words: int = 10) -> np.ndarray:
    """Each topic's coherence: the mean NPMI of pairs of its top words, over whole documents.

    It runs from -1, for words that never meet, to 1, for words that never part.
    """
    present = count_matrix(counts).astype(bool).tocsc()
    if present.shape[1] != topic_word.shape[1] or present.shape[0] == 0:
        raise ValueError("counts must have at least one document, and a column for each term.")
    words = top_words(topic_word, whole_number("n_words", n_words, 2))
    return np.array([_mean_npmi(present[:, row].astype(np.int32)) for row in words])


def _mean_npmi(present: sparse.csc_array) -> float:
    shares = (present.T @ present).toarray() / present.shape[0]
    first, second = np.triu_indices(len(shares), 1)
    joint, apart = shares[first, second], shares[first, first] * shares[second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.select(
            [joint == 0, joint == 1], [-1, 1], np.log(joint / apart) / -np.log(joint)
        )
    return float(scores.mean()) if len(scores) else 0.0


def symmetric_kl(mixture: np.ndarray, others: np.ndarray) -> np.ndarray:
    """KL(p, q) + KL(q, p) between one mixture and each row of `others`."""
    return ((others - mixture) * (np.log(others) - np.log(mixture))).sum(axis=-1)
