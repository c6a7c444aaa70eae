"""BM25 with three refinements: bursty words, words in titles, and words side by side."""

from itertools import pairwise

import numpy as np

from search.index.reader import Field
from search.ranking.matching import Match
from search.ranking.recipe import Recipe
from search.ranking.scores import scaled
from search.store import Array

_SATURATION = 1.2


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

    def add(docs: Array, gains: Array | np.float32) -> None:
        np.add.at(scores, docs, gains if match.allowed is None else gains * match.allowed[docs])

    for term, count in match.counts.items():
        add(index.postings(term, Field.TITLE)[0], np.float32(recipe.title * count * worth[term]))

    # Neighbouring words of the query, with any stop words between them, score again where a paper
    # has them as a phrase (after Metzler and Croft 2005).
    places = [place for place, term in enumerate(match.sequence) if term in worth]
    for pair in dict.fromkeys(tuple(match.sequence[a : b + 1]) for a, b in pairwise(places)):
        docs, counts = index.phrase(pair)
        weight = recipe.adjacency * (worth[pair[0]] + worth[pair[-1]]) / 2
        add(docs, (weight * counts / (counts + _SATURATION)).astype(np.float32))
    return scaled(scores)


def name_scores(match: Match, authors: list[int]) -> Array:
    """For a query that is a name: the authors' papers, and not those that share an initial."""
    scores = np.zeros(len(match.index), np.float32)
    for author in authors:
        scores[match.index.authors.papers[author]] = 1
    return scores if match.filters is None else scores * match.filters
