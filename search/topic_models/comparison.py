"""Models of one collection, side by side under one measure.

Perplexities over different vocabularies cannot be compared: dropping rare words lowers the figure
without making a model any better. So the models are scored again, on the papers that all of them
held out and on the terms that all of them know.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lda.evaluation import perplexity
from search.models import TopicModel
from search.store import Array
from search.topic_models.held_out import MIN_PAPERS, halves


@dataclass(frozen=True)
class Score:
    record: TopicModel
    perplexity: float | None


@dataclass(frozen=True)
class Comparison:
    scores: list[Score]
    basis: str  # What the perplexities rest on, or why there are none.


def compare_models(records: Sequence[TopicModel]) -> Comparison:
    def without_perplexity(obstacle: str) -> Comparison:
        return Comparison([Score(record, None) for record in records], obstacle)

    if len({(record.index.language, record.index.normalization) for record in records}) > 1:
        return without_perplexity(
            "These models cut words differently (stems against lemmas, or in another language), "
            "so their perplexities cannot be compared. Compare those of one kind."
        )
    if not records or any(record.perplexity is None for record in records):
        return without_perplexity(
            f"Perplexity needs at least {MIN_PAPERS} papers, and held-out papers with words that "
            "the models know."
        )

    sides = [_Side(record) for record in records]
    ids = sorted(set.intersection(*(set(side.papers) for side in sides)))
    keys = sorted(set.intersection(*(set(side.rows) for side in sides)))
    if ids and keys:
        ids, scored = _unchanged_papers(sides, ids, keys)
        if scored.nnz:
            scores = [Score(side.record, side.perplexity(ids, keys, scored)) for side in sides]
            basis = (
                f"Perplexity is on the same {scored.sum():,} words of {len(ids):,} held-out "
                f"papers, over the {len(keys):,} terms that these models share."
            )
            return Comparison(scores, basis)
    return without_perplexity("These models share no held-out words. Compare fewer of them.")


class _Side:
    """A model's held-out papers by id, and its rows by term key: names that hold in any index."""

    def __init__(self, record: TopicModel) -> None:
        self.record, self.model, self.index = record, record.open(), record.index.open()
        self.docs = self.model.diagnostic("held_out")
        self.papers = {self.index.ids[doc]: place for place, doc in enumerate(self.docs.tolist())}
        keys = self.index.vocabulary.keys
        self.rows = {keys[term]: row for row, term in enumerate(self.model.terms.tolist())}

    def scored_half(self, ids: list[str], keys: list[str]) -> sparse.csr_matrix:
        places, rows = self._locate(ids, keys)
        return halves(self.index, self.docs[places], self.model.terms[rows])[1]

    def perplexity(self, ids: list[str], keys: list[str], scored: sparse.csr_matrix) -> float:
        """Perplexity given that each word is one of ``keys``."""
        places, rows = self._locate(ids, keys)
        word_topic = self.model.word_topic[rows]
        mixtures = self.model.diagnostic("held_out_mixtures")[places]
        shared_mass = mixtures @ word_topic.sum(axis=0, dtype=np.float64)
        return perplexity(mixtures / shared_mass[:, None].astype(np.float32), word_topic.T, scored)

    def _locate(self, ids: list[str], keys: list[str]) -> tuple[Array, Array]:
        return np.array([self.papers[i] for i in ids]), np.array([self.rows[k] for k in keys])


def _unchanged_papers(
    sides: list[_Side], ids: list[str], keys: list[str]
) -> tuple[list[str], sparse.csr_matrix]:
    """Leave out any paper that was revised between the models' indexes."""
    one_per_index = {side.record.index_id: side for side in sides}.values()
    first, *others = (side.scored_half(ids, keys) for side in one_per_index)
    same = np.ones(len(ids), bool)
    for other in others:
        same &= (first != other).getnnz(axis=1) == 0
    return [id_ for id_, keep in zip(ids, same, strict=True) if keep], first[same]
