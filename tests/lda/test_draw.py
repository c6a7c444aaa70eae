import numpy as np
import pytest
from numba import njit
from scipy import stats

from lda.kernels.draw import draw_topics, empty_slots, uniform
from lda.kernels.vectors import SLOTS, accumulate, padded
from tests.lda import reference


@njit
def draw_each(word_topic, beta, slots, n_topics, shares, out):
    for batch in range(len(shares)):
        for slot in range(SLOTS):
            accumulate(word_topic, 0, beta, slots.weights, slots.sums, slot, 0)
            slots.share[slot] = shares[batch, slot]
        draw_topics(slots, n_topics)
        for slot in range(SLOTS):
            out[batch, slot] = slots.topic[slot]


def draw(word_counts, beta, weights, shares):
    """A row of draws for each row of shares. Each slot has its own row of weights."""
    slots, out = empty_slots(len(word_counts)), np.zeros(shares.shape, int)
    slots.weights[:] = padded(weights)
    draw_each(padded(word_counts[None], np.int32), beta, slots, len(word_counts), shares, out)
    return out


@pytest.mark.parametrize("n_topics", [2, 15, 16, 17, 48, 200, 1000, 2000])
def test_draw_follows_the_full_conditional(n_topics):
    rng, n_draws, beta = np.random.default_rng(n_topics), 20_000, 0.01
    word_counts = rng.poisson(30, n_topics) * (rng.random(n_topics) < 0.3)
    totals, alpha = word_counts + rng.integers(500, size=n_topics), rng.gamma(1, 0.1, n_topics)
    documents = rng.poisson(0.5, (SLOTS, n_topics))
    shares = np.tile((np.arange(n_draws)[:, None] + 0.5) / n_draws, SLOTS)

    drawn = draw(word_counts, beta, (documents + alpha) / (totals + 100 * beta), shares)

    for slot, document in enumerate(documents):
        chances = reference.conditional(word_counts, totals, document, alpha, beta, 100)
        found = np.bincount(drawn[:, slot], minlength=n_topics)
        np.testing.assert_allclose(found, chances * n_draws, atol=1.05)


@pytest.mark.parametrize("n_topics", [2, 17, 200])
def test_extreme_shares_never_draw_padding(n_topics):
    weights = np.random.default_rng(0).lognormal(0, 6, (SLOTS, n_topics))
    shares = np.tile([[0], [1 - 2.0**-24], [1]], SLOTS)

    drawn = draw(np.ones(n_topics), 0.001, weights, shares)

    assert drawn.max() < n_topics
    assert (drawn[0] == 0).all()


def test_random_numbers_are_uniform_and_unrelated():
    numbers = np.array(streams())

    assert stats.kstest(numbers.ravel(), "uniform").pvalue > 0.01
    assert abs(np.corrcoef(numbers[0, 1:], numbers[0, :-1])[0, 1]) < 0.02
    assert abs(np.corrcoef(*numbers)[0, 1]) < 0.02


@njit
def streams():
    return [[uniform(np.uint64(seed), i) for i in range(30_000)] for seed in range(2)]
