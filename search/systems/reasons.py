"""Why a result is there, read from the parts of its score."""

from typing import cast

import numpy as np

from search.pages.page import Reason, ReasonKind
from search.ranking.blend import Blend
from search.ranking.feedback import topic_directions
from search.ranking.matching import Match
from search.ranking.scores import look_up
from search.ranking.vectors import Vectors
from search.store import Array
from search.systems.system import System

_WORDS_MATCHED = 5
_WORDS_SHARED = 3

Values = list[tuple[str, ...]]


def matched_words(match: Match, docs: Array) -> Values:
    """The query's words that score most in each paper, in the query's order."""
    index, terms = match.index, match.highlights
    scores = np.array([look_up(*index.postings(term), docs) for term in terms])
    scores = scores.reshape(len(terms), len(docs))
    words = [index.vocabulary.display[term] for term in terms]
    order = np.argsort(-scores, axis=0, kind="stable")[:_WORDS_MATCHED].T.tolist()
    rows = zip(order, scores.T.tolist(), strict=True)
    return [tuple(words[i] for i in sorted(row) if own[i] > 0) for row, own in rows]


def explain(system: System, blend: Blend, docs: Array) -> list[tuple[Reason, ...]]:
    """For each paper, the parts that raise its score, largest first."""
    parts = blend.breakdown(docs)
    gains = np.maximum(np.array(list(parts.values())), 0)
    shares = np.rint(100 * gains / np.maximum(gains.sum(axis=0), 1e-12)).astype(int)

    vectors = Vectors.of(system.index, docs)
    values = {"words": matched_words(blend.match, docs)}
    if ("related", "") in parts:
        values["related"] = _shared_words(blend, vectors)
    else:
        values["likeness"] = _closest_ticks(blend, vectors)
    if ("mixture", "") in parts:
        values["mixture"] = _shared_topics(system, blend, docs)

    keys = list(parts)
    explained = []
    for place, own in enumerate(shares.T.tolist()):
        reasons = []
        for share, (kind, value) in sorted(zip(own, keys, strict=True), reverse=True):
            details = values[kind][place] if kind in values else (value,) if value else ()
            if share and (details or kind != "words"):
                reasons.append(Reason(kind=cast(ReasonKind, kind), values=details, share=share))
        explained.append(tuple(reasons))
    return explained


def _shared_words(blend: Blend, vectors: Vectors) -> Values:
    """The words, other than the query's, that most tie each paper to the best matches."""
    shared: list[list[str]] = [[] for _ in range(vectors.size)]
    if blend.target is not None:
        products, display = vectors.products(blend.target.words), blend.index.vocabulary.display
        order = np.argsort(-products, kind="stable")[: np.count_nonzero(products)]
        asked = set(blend.match.highlights)
        for row, term in zip(
            vectors.rows[order].tolist(), vectors.terms[order].tolist(), strict=True
        ):
            if len(shared[row]) < _WORDS_SHARED and term not in asked:
                shared[row].append(display[term])
    return list(map(tuple, shared))


def _closest_ticks(blend: Blend, vectors: Vectors) -> Values:
    ticks = [tick for tick in blend.examples if tick.more]
    cosines = np.array([vectors.similarity(blend.examples[tick].words) for tick in ticks])
    return [(ticks[closest].code,) for closest in cosines.argmax(axis=0).tolist()]


def _shared_topics(system: System, blend: Blend, docs: Array) -> Values:
    """The specific topic that adds most to each paper's cosine with the examples' mixture."""
    assert blend.target is not None
    assert blend.target.topics is not None
    model = system.topic_model
    products = np.maximum(topic_directions(model, model.doc_topic[docs]), 0) * blend.target.topics
    products *= system.focus**2
    strongest = zip(products.argmax(axis=1).tolist(), products.max(axis=1).tolist(), strict=True)
    return [(str(topic),) if product > 0 else () for topic, product in strongest]
