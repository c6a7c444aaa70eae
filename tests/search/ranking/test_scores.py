import numpy as np
import pytest

from search.ranking.matching import Match
from search.ranking.recipe import Recipe
from search.ranking.scores import best
from search.ranking.vectors import Vectors
from search.ranking.words import word_scores
from search.state import SearchState

pytestmark = pytest.mark.django_db  # The sample is trained through the database.


@pytest.mark.parametrize("size", [0, 7, 500, 10_000])
@pytest.mark.parametrize("count", [0, 1, 10, 600])
@pytest.mark.parametrize("positive", [0.001, 0.5])
def test_best_agrees_with_a_stable_sort(size, count, positive):
    rng = np.random.default_rng(size + count)
    scores = (rng.integers(-2, 50, size) * (rng.random(size) < positive)).astype(np.float32)
    expected = sorted(np.flatnonzero(scores > 0), key=lambda doc: -scores[doc])[:count]
    assert best(scores, count).tolist() == expected


def test_cosines_agree_with_dense_arithmetic(on_sample):
    index, docs = on_sample("topics").index, np.arange(0, 400, 13)
    dense = np.zeros((len(docs), len(index.vocabulary)))
    for row, doc in zip(dense, docs, strict=True):
        terms, counts, _ = index.vector(doc)
        row[terms] = (1 + np.log(counts)) * index.vocabulary.idf[terms]
        row /= np.linalg.norm(row)

    vectors = Vectors.of(index, docs)
    np.testing.assert_allclose(vectors.similarities(), dense @ dense.T - np.eye(31), atol=1e-5)
    centroid = Vectors.of(index, docs[:2]).centroid(np.array([1.0, 3.0]))
    direction = dense[0] + 3 * dense[1]
    expected = dense @ direction / np.linalg.norm(direction)
    np.testing.assert_allclose(vectors.similarity(centroid), expected, atol=1e-5)


def test_neighbouring_query_words_score_where_they_are_neighbours_in_a_paper(on_shelf):
    def gain(query):
        match = Match(on_shelf("keyword").index, SearchState(query))
        plain, paired = (word_scores(match, Recipe(adjacency=weight)) for weight in (0, 1))
        return (paired[0] / paired[1]) / (plain[0] / plain[1])

    assert gain("neural networks") > 1.2  # "Deep neural networks"
    assert gain("networks of neural") < 0.9  # "Networks of neural cells"
    assert gain("networks neural") == 1


def test_titles_and_neighbours_do_not_bring_back_what_the_query_rules_out(on_shelf):
    match = Match(on_shelf("keyword").index, SearchState("neural networks NOT speech"))
    assert word_scores(match, Recipe()).nonzero()[0].tolist() == [1]
