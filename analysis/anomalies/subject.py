"""Whether a query or a tick has to do with a task, judged by the topic model."""

from functools import cache

import numpy as np

from lda.text.tokens import fold, split_words
from search.index.vocabulary import UNKNOWN
from search.models import TopicModel
from search.state import Tick
from search.store import Array
from studies.definition.schema import Task

TYPICAL_PAPERS = 30
# A topic is the task's if it gains at least this part of what the task's leading topic gains.
TOPIC_GAIN = 0.15
# Where "near" starts, on the way from the collection's average paper (0) to a typical one (1).
NEAR = 0.1
# A word in this share of the typical papers belongs to the subject, however general it is.
COMMON = 0.15
PAPERS_OF_A_WORD = 500


class Subject:
    """A task's topics are those that its typical papers have more of than the collection has.

    Typical papers are the best BM25 matches of the task's title and keywords. A word, author or
    topic is as near to the task as its papers are, on average.
    """

    def __init__(self, task: Task, topic_model: TopicModel) -> None:
        self._index, self._model = topic_model.index.open(), topic_model.open()
        self._is_near_word = cache(self._judge_word)
        self.is_near_tick = cache(self._judge_tick)

        names = " ".join([task.title, *task.keywords])
        wording = " ".join([names, task.text, *(question.text for question in task.questions)])
        self._own_words = {fold(word) for word in split_words(wording)}
        self._own_terms = set(map(self._index.vocabulary.known_term, self._own_words)) - {UNKNOWN}

        typical = self._typical = self._typical_papers(names)
        self.is_known = bool(len(typical))
        """False if the collection has none of the task's words: then nothing can be judged."""
        if self.is_known:
            gains = self._model.doc_topic[typical].mean(axis=0) - self._model.shares
            self._topics = np.flatnonzero(gains >= min(TOPIC_GAIN * gains.max(), gains.max()))
            usual = self._model.shares[self._topics].sum()
            self._threshold = usual + NEAR * gains[self._topics].sum()

    def is_near_query(self, query: str) -> bool:
        """One word that is near is enough."""
        return any(map(self._is_near_word, split_words(query)))

    def _judge_tick(self, tick: Tick) -> bool:
        if tick.kind == "keyword":
            return self.is_near_query(tick.value)
        return self._are_near(self._papers_of(tick))

    def _papers_of(self, tick: Tick) -> Array:
        if tick.kind == "paper" and (doc := self._index.find_id(tick.value)) is not None:
            return np.array([doc])
        if tick.kind == "author" and (who := self._index.authors.by_key(tick.value)) is not None:
            return self._index.authors.papers[who]
        if tick.kind == "topic" and tick.value in map(str, range(self._model.n_topics)):
            return self._model.top_papers[int(tick.value), :TYPICAL_PAPERS]
        return np.zeros(0, int)

    def _judge_word(self, word: str) -> bool:
        term = self._index.vocabulary.known_term(word)
        if term != UNKNOWN and self._index.vocabulary.is_stop[term]:
            return False
        if fold(word) in self._own_words or term in self._own_terms:
            return True
        docs, _ = self._index.postings(term)
        if np.isin(self._typical, docs).mean() >= COMMON:
            return True
        return self._are_near(docs[:: len(docs) // PAPERS_OF_A_WORD + 1])

    def _are_near(self, docs: Array) -> bool:
        if not len(docs):
            return False
        shares = self._model.doc_topic[np.ix_(docs, self._topics)]
        return bool(shares.sum() / len(docs) >= self._threshold)

    def _typical_papers(self, names: str) -> Array:
        vocabulary = self._index.vocabulary
        scores = np.zeros(len(self._index))
        for term in map(vocabulary.known_term, split_words(names)):
            if term != UNKNOWN and not vocabulary.is_stop[term]:
                docs, impacts = self._index.postings(term)
                scores[docs] += impacts
        best = np.argsort(-scores, kind="stable")[:TYPICAL_PAPERS]
        return best[scores[best] > 0]
