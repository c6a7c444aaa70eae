"""Judging a peer's topics and ours by one measure, for the benchmarks of topic models."""

from typing import Any

import numpy as np

from lda.evaluation import perplexity, split_documents


def topics_of_tomotopy(model: Any, n_topics: int, n_words: int) -> np.ndarray:
    topic_word = np.zeros((n_topics, n_words))
    columns = [int(word) for word in model.used_vocabs]
    topic_word[:, columns] = [model.get_topic_word_dist(topic) for topic in range(n_topics)]
    return topic_word


def neutral_perplexity(topic_word: np.ndarray, counts: Any, alpha: float = 0.1) -> float:
    """Document completion with mixtures fitted by plain EM, which belongs to neither side."""
    seen, unseen = split_documents(counts)
    word_topic = np.ascontiguousarray((topic_word / topic_word.sum(axis=1, keepdims=True)).T)
    mixtures = np.full((seen.shape[0], len(topic_word)), 1 / len(topic_word))
    for row, mixture in enumerate(mixtures):
        span = slice(*seen.indptr[row : row + 2])
        chances, repeats = word_topic[seen.indices[span]], seen.data[span]
        for _ in range(30):
            mixture[:] = mixture * ((repeats / (chances @ mixture)) @ chances) + alpha
            mixture /= mixture.sum()
    return perplexity(mixtures, word_topic.T, unseen)
