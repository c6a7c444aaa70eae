import numpy as np
import pytest

from search.ranking.scores import best
from search.ranking.vectors import Vectors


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
