"""Reading a stored model. Every kind of model offers the same things."""

from pathlib import Path

import numpy as np

from lda.text.tokens import split_words
from search.index.vocabulary import Vocabulary
from search.store import Array, Folder

# How far keywords follow frequency (1) rather than distinctiveness (0). Sievert and Shirley
# (2014) found that people name topics best at 0.6.
RELEVANCE = 0.6


class Model:
    """Terms, papers and authors are numbered as in the model's index."""

    def __init__(self, path: Path) -> None:
        folder = Folder(path)
        self.path = path
        self.n_topics: int = folder.manifest["n_topics"]
        self.labels: list[str] = folder.manifest["labels"]

        self.terms = folder.array("terms")  # The term of each row of word_topic.
        self.rows = folder.array("rows")  # The row of each term, or -1.
        self.word_topic = folder.array("word_topic")  # P(word | topic)
        self.word_counts = folder.array("word_counts")  # For each row, in the training papers.
        self.doc_topic = folder.array("doc_topic")
        self.author_topic = folder.array("author_topic")
        self.shares = folder.array("shares")  # The mean of doc_topic.
        self.mean_root = folder.array("mean_root")  # The mean of its square root.

        # For each topic, best first.
        self.top_terms = folder.array("top_terms")  # By probability.
        self.relevant_terms = folder.array("relevant_terms")  # By relevance, at RELEVANCE.
        self.top_papers = folder.array("top_papers")  # By the topic's share of the paper.
        self.top_authors = folder.array("top_authors")  # By share times number of papers.

        # Correlations: learned by a CTM, and otherwise of the topics' co-occurrence in papers.
        self.links = folder.array("links")
        # P(topic | super-topic) and each paper's super-topics, in pachinko allocation alone.
        self.super_sub = folder.optional_array("super_sub")
        self.doc_super = folder.optional_array("doc_super")

        self._folder = folder

    @property
    def n_empty_topics(self) -> int:
        """Topics with less than one of the training words. Their keywords mean nothing."""
        return int(np.count_nonzero(self.shares * self.word_counts.sum() < 1))

    def diagnostic(self, name: str) -> Array:
        """An array for judging the model, which searching never opens.

        One of coherence, trace, held_out, held_out_mixtures, years and year_shares.
        """
        return self._folder.array(name)

    def keywords(self, topic: int, n: int, relevance: float = RELEVANCE) -> Array:
        """A topic's best terms, trading frequency (1) for distinctiveness (0)."""
        return self.keyword_table([topic], n, relevance)[0]

    def keyword_table(self, topics: list[int], n: int, relevance: float = RELEVANCE) -> Array:
        """The keywords of several topics, a row for each."""
        stored = {1.0: self.top_terms, RELEVANCE: self.relevant_terms}.get(relevance)
        if stored is not None and n <= stored.shape[1]:
            return stored[topics, :n]

        from lda.evaluation import top_words  # It needs SciPy, which a search does not.

        topic_word = self.word_topic.T[topics]
        rows = top_words(topic_word, n, relevance=relevance, word_counts=self.word_counts)
        return self.terms[rows]

    def spell(self, vocabulary: Vocabulary, topic: int, terms: Array) -> list[str]:
        """A topic's terms as words. Its label knows whether "commun" is "community" there."""
        own = {vocabulary.term(word): word for word in split_words(self.labels[topic])}
        return [own.get(term) or vocabulary.display[term] for term in terms.tolist()]

    def related(self, topic: int, n: int = 5) -> Array:
        """The topics most strongly, and positively, linked to one."""
        order = np.argsort(-self.links[topic], kind="stable")
        return order[(order != topic) & (self.links[topic, order] > 0)][:n]
