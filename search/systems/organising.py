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

        unused = (self.blend.pool[:, None] != without).all(axis=1)
        return tuple(
            TopicGroup(
                topic=topic,
                keywords=self._keywords(topic),
                hits=hits_of(self.system, self._take_papers(topic, unused)),
                related=related_topics(self.system, topic, _RELATED) if self.system.browses else (),
                share=round(100 * self.mixture[topic]),
            )
            for topic in topics
        )

    def people(self, count: int) -> tuple[Person, ...]:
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
        fit = np.sqrt(model.author_topic[authors[:, None], topics]) @ np.sqrt(self.mixture[topics])
        return profiles(self.system, authors[best(written * fit, count)])

    def _keywords(self, topic: int) -> tuple[str, ...]:
        """The topic's words, preferring those that these results use."""
        vectors = self.blend.vectors
        candidates = self.system.topic_model.keywords(topic, _KEYWORD_CANDIDATES)
        slots = np.zeros(len(self.system.index.vocabulary), np.uint8)
        slots[candidates] = np.arange(1, len(candidates) + 1)
        found = slots.take(vectors.terms)
        (uses,) = (found > 0).nonzero()
        in_topic = (self.weights * self.mixtures[:, topic])[vectors.rows[uses]]
        use = np.bincount(found[uses] - 1, in_topic * vectors.weights[uses], len(candidates))

        scores = (use + 0.05 * use.max(initial=0) + 1e-9) / np.sqrt(np.arange(len(candidates)) + 3)
        scores[[slot - 1 for term in self.blend.match.counts if (slot := slots[term])]] = 0
        chosen = candidates[best(scores, self.system.settings.keywords_per_topic)]
        return keywords_of(self.system, topic, chosen)

    def _take_papers(self, topic: int, unused: Array) -> Array:
        shares = self.mixtures[:, topic]
        is_about = shares > max(0.5 * self.mixture[topic], 0.08)
        scores = np.sqrt(self.weights) * shares**2 * (unused & is_about)
        chosen = best(scores, self.system.settings.papers_per_topic)
        unused[chosen] = False
        return self.blend.pool[chosen]
