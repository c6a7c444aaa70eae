"""The topics and people behind a ranking."""

from collections.abc import Sequence

import numpy as np

from search.pages.page import Person, TopicGroup
from search.ranking.blend import Blend
from search.ranking.scores import best, gather
from search.state import Tick
from search.store import Array
from search.systems.listing import hits_of
from search.systems.system import System

_KEYWORD_CANDIDATES = 30
_RELATED = 2
_HALF_WEIGHT_RANK = 15
_AUTHORS_OF_A_TOPIC = 20


def salience(system: System, mixtures: Array) -> Array:
    """Each topic's term of the KL divergence from the collection's mixture: large where a topic
    is both big here and unusual. Topics of words that every paper uses are held back."""
    lift = np.log((mixtures + 1e-9) / (system.topic_model.shares + 1e-9))
    return mixtures * np.maximum(lift, 1e-3) * system.focus**2


def main_topics(system: System, mixtures: Array) -> list[int]:
    return (salience(system, mixtures) + 1e-20 * system.visible).argmax(axis=-1).tolist()


def keywords_of(system: System, topic: int, terms: Array) -> tuple[str, ...]:
    return tuple(system.topic_model.spell(system.index.vocabulary, topic, terms))


def related_topics(system: System, topic: int, count: int) -> tuple[int, ...]:
    """The topics most strongly linked to one, specific ones before those that go with anything."""
    strengths = system.topic_model.links[topic] * system.focus**4
    strengths[topic] = 0
    return tuple(best(strengths, count).tolist())


def profiles(system: System, authors: Array, n_topics: int = 3) -> tuple[Person, ...]:
    """Authors with the topics that mark them out."""
    known = system.index.authors
    interests = salience(system, system.topic_model.author_topic[authors])
    order = np.argsort(-interests, axis=1, kind="stable")[:, :n_topics].tolist()
    return tuple(
        Person(
            key=known.keys[author],
            papers=len(known.papers[author]),
            topics=tuple(topic for topic in topics if own[topic] > 0.15 * own[topics[0]]),
        )
        for author, topics, own in zip(authors.tolist(), order, interests, strict=True)
    )


class Outline:
    """A ranking's pool as a mixture of topics, in which the first results weigh most."""

    def __init__(self, system: System, blend: Blend) -> None:
        self.system, self.blend = system, blend
        ranks = np.argsort(np.argsort(-blend.pool_scores, kind="stable"))
        self.weights = 1 / (1 + (ranks / _HALF_WEIGHT_RANK) ** 2)
        self.mixtures = system.topic_model.doc_topic[blend.pool]
        self.mixture = self.weights @ self.mixtures / max(self.weights.sum(), 1e-9)
        self.salience = salience(system, self.mixture)

    def groups(self, ticks: Sequence[Tick], without: Array) -> tuple[TopicGroup, ...]:
        """The salient topics, each with keywords and with further papers not among `without`."""
        strength = self.salience.copy()
        strength[[int(t.value) for t in ticks if t.kind == "topic" and not t.more]] = 0
        topics = best(strength, self.system.settings.topics_shown).tolist()
        if not topics:
            return ()

        system = self.system
        return tuple(
            TopicGroup(
                topic=topic,
                keywords=keywords_of(system, topic, terms),
                hits=hits_of(system, docs),
                related=related_topics(system, topic, _RELATED) if system.browses else (),
                share=round(100 * self.mixture[topic].item()),
            )
            for topic, terms, docs in zip(
                topics, self._keywords(topics), self._papers(topics, without), strict=True
            )
        )

    def authors(self, count: int) -> Array:
        """Authors by how much of the pool they wrote, and how well their interests fit it."""
        model, of_paper = self.system.topic_model, self.system.index.authors.of_paper
        places, owners = gather(of_paper, self.blend.pool)
        experts = model.top_authors[best(self.salience, 2), :_AUTHORS_OF_A_TOPIC].ravel()
        authors, columns = np.unique(
            np.append(of_paper.values[places], experts), return_inverse=True
        )

        # Many papers are better evidence than one early one, so ranks count for less here.
        credit = np.sqrt(self.weights)[owners] / np.bincount(owners)[owners] ** 0.25
        written = np.bincount(columns[: len(places)], credit, len(authors)) + 0.05
        topics = best(self.salience, 10)
        interests = model.author_topic.take(authors[:, None] * np.intp(model.n_topics) + topics)
        fit = np.sqrt(interests) @ np.sqrt(self.mixture[topics])
        return authors[best(written * fit, count)]

    def _keywords(self, topics: list[int]) -> list[Array]:
        """Each topic's words, preferring those that these results use."""
        vectors = self.blend.vectors
        candidates = self.system.topic_model.keyword_table(topics, _KEYWORD_CANDIDATES)
        # Each candidate term has a line of the table, and all other terms share line 0.
        line_of = np.zeros(vectors.n_terms, np.uint16)
        line_of[candidates.ravel()] = np.arange(1, candidates.size + 1)
        table = np.zeros((candidates.size + 1, vectors.size), np.float32)
        places = line_of.take(vectors.terms).astype(np.intp) * vectors.size + vectors.rows
        table.ravel()[places] = vectors.weights

        lines = line_of.take(candidates)
        in_topic = self.weights * self.mixtures.T[topics]
        use = (table.take(lines, axis=0) @ in_topic[:, :, None].astype(np.float32))[:, :, 0]
        scores = use + 0.05 * use.max(axis=1, keepdims=True, initial=0) + 1e-9
        scores /= np.sqrt(np.arange(candidates.shape[1]) + 3)

        line_of[list(self.blend.match.counts)] = 0
        scores *= line_of.take(candidates) > 0
        count = self.system.settings.keywords_per_topic
        return [terms[best(own, count)] for terms, own in zip(candidates, scores, strict=True)]

    def _papers(self, topics: list[int], without: Array) -> list[Array]:
        """For each topic, results that are about it. No paper is given twice."""
        pool, shares = self.blend.pool, self.mixtures.T[topics]
        is_about = shares > np.maximum(0.5 * self.mixture[topics, None], 0.08)
        is_unused = (pool != without[:, None]).all(axis=0)
        scores = np.sqrt(self.weights) * shares**2 * (is_about & is_unused)

        papers = []
        for own in scores:
            chosen = best(own, self.system.settings.papers_per_topic)
            scores[:, chosen] = 0
            papers.append(pool[chosen])
        return papers
