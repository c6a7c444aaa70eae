import numpy as np
from scipy import optimize, stats

from lda.priors import Evidence, Tally, match_moments

ALPHA = np.array([0.1, 0.4, 2.0, 0.7])


def draw_counts(n_rows, size):
    rng = np.random.default_rng(0)
    return rng.multinomial(size, rng.dirichlet(ALPHA, n_rows)).astype(np.int32)


def test_the_fixed_point_is_the_maximum_likelihood_prior():
    counts = draw_counts(200, 20)
    evidence, prior = Evidence(Tally.of_table(counts), Tally.of_values(counts.sum(1))), np.ones(4)

    for _ in range(40):
        prior = evidence.improve(prior)

    best = optimize.minimize(
        lambda log: -stats.dirichlet_multinomial.logpmf(counts, np.exp(log), 20).sum(), np.zeros(4)
    )
    np.testing.assert_allclose(prior, np.exp(best.x), rtol=1e-3)


def test_an_unused_topic_keeps_a_chance():
    counts = draw_counts(50, 20) * np.int32([1, 0, 1, 1])
    evidence = Evidence(Tally.of_table(counts), Tally.of_values(counts.sum(1)))
    assert 0 < evidence.improve(ALPHA)[1] < 1e-4


def test_moment_matching_recovers_the_prior_from_long_documents():
    np.testing.assert_allclose(match_moments(draw_counts(5000, 2000)), ALPHA, rtol=0.1)
