"""BM25 with three refinements: bursty words, words in titles, and words side by side."""

from itertools import pairwise

import numpy as np

from search.index.reader import Field, Index
from search.ranking.matching import Match
from search.ranking.recipe import Recipe
from search.ranking.scores import best, scaled
from search.store import Array

_READ_FOR_PAIRS = 200
_SATURATION = 1.2
_STOP, _ASKED = 1, 2


def word_scores(match: Match, recipe: Recipe) -> Array:
    """Every paper's score for the query's own words, as a fraction of the highest."""
    index, vocabulary = match.index, match.index.vocabulary
    # A word that papers repeat once they use it names their subject (Kwok 1996).
    importance = {
        term: float(vocabulary.counts[term] / vocabulary.paper_counts[term]) ** recipe.burstiness
        for term in match.counts
    }
    scores = match.scores({term: n * importance[term] for term, n in match.counts.items()})

    worth = {term: weight * float(vocabulary.idf[term]) for term, weight in importance.items()}
    for term, count in match.counts.items():
        docs, _ = index.postings(term, Field.TITLE)
        docs = docs if match.allowed is None else docs[match.allowed[docs]]
        np.add.at(scores, docs, np.float32(recipe.title * count * worth[term]))

    pairs = set(pairwise(term for term in match.sequence if term in worth))
    if pairs:
        docs = best(scores, _READ_FOR_PAIRS)
        scores[docs] += recipe.adjacency * _pair_scores(index, docs, pairs, worth)
    return scaled(scores)


def name_scores(match: Match, authors: list[int]) -> Array:
    """For a query that is a name: the authors' papers, and not those that share an initial."""
    scores = np.zeros(len(match.index), np.float32)
    for author in authors:
        scores[match.index.authors.papers[author]] = 1
    return scores if match.filters is None else scores * match.filters


def _pair_scores(
    index: Index, docs: Array, pairs: set[tuple[int, int]], worth: dict[int, float]
) -> Array:
    """Score the query's neighbouring words where they are neighbours in a paper too, stop words
    aside (after Metzler and Croft 2005)."""
    bounds = index.tokens.offsets[len(Field) * np.stack([docs, docs + 1])]
    texts = [index.tokens.values[start:stop] for start, stop in bounds.T.tolist()]
    tokens = np.concatenate([index.tokens.values[:0], *texts])

    # The extra last entry is where the boundary between fields, -1, lands.
    roles = np.append(index.vocabulary.is_stop, False).view(np.uint8)
    roles[list(worth)] = _ASKED
    in_text = roles.take(tokens)
    (starts,) = (in_text == _ASKED).nonzero()
    nexts = starts + 1
    while len(stopped := (in_text.take(nexts) == _STOP).nonzero()[0]):
        nexts[stopped] += 1
    found = tokens.take(starts).astype(np.int64) * len(roles) + tokens.take(nexts)
    ends = (bounds[1] - bounds[0]).cumsum()

    scores = np.zeros(len(docs))
    present = set(found.tolist())
    for first, second in sorted(pairs):
        if (code := first * len(roles) + second) in present:
            owners = ends.searchsorted(starts[found == code], "right")
            counts = np.bincount(owners, minlength=len(docs))
            scores += (worth[first] + worth[second]) / 2 * counts / (counts + _SATURATION)
    return scores
