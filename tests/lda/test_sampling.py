"""The tuned chains against the specification."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

import lda
from lda import schedule
from lda.kernels import ctm
from tests.lda import reference
from tests.lda.corpora import lda_corpus, random_authors, start_chain, step

TINY = np.array([[2, 1], [0, 1]])


def assert_visits(posterior, chain, read_state, n_choices, n_sweeps=6000):
    """Compare the distribution over all states, and over each pair of tokens."""
    states, chances = posterior
    visited = np.array([step(chain) or read_state() for _ in range(n_sweeps)], int)
    codes = visited @ n_choices ** np.arange(states.shape[1])[::-1]
    found = np.bincount(codes, minlength=len(states)) / n_sweeps

    noise = np.sqrt(chances / n_sweeps).sum() * 0.4  # Expected of independent samples.
    assert np.abs(found - chances).sum() / 2 < 1.6 * noise
    for first, second in zip(*np.triu_indices(states.shape[1], 1), strict=True):
        pair = states[:, first] * n_choices + states[:, second]
        np.testing.assert_allclose(np.bincount(pair, found), np.bincount(pair, chances), atol=0.03)


def test_lda_matches_the_enumerated_posterior():
    alpha, beta = np.array([0.3, 0.6, 1.2]), 0.4
    chain, documents, words = start_chain(lda.LDA(3, alpha=alpha, beta=beta), TINY)

    posterior = reference.enumerate_posterior(
        4, 3, lambda topics: reference.log_joint_lda(documents, words, topics, alpha, beta)
    )

    assert_visits(posterior, chain, lambda: chain.topics.copy(), 3)


def test_pam_matches_the_enumerated_posterior():
    priors, root, beta = np.array([[1.5, 0.3], [0.4, 0.8]]), 0.7, 0.4
    model = lda.PAM(2, n_super_topics=2, root_alpha=root, beta=beta)
    chain, documents, words = start_chain(model, TINY)
    chain.priors = priors

    def log_joint(paths):
        return reference.log_joint_pam(documents, words, *np.divmod(paths, 2), root, priors, beta)

    posterior = reference.enumerate_posterior(4, 4, log_joint)
    assert_visits(posterior, chain, lambda: chain.supers * 2 + chain.topics, 4)


def test_author_topic_matches_the_enumerated_posterior():
    alpha, beta, lists = np.array([0.3, 0.9]), 0.4, np.array([[0, 1], [1, 2]])
    authors = sparse.csr_array([[1, 1, 0], [0, 1, 1]])
    chain, documents, words = start_chain(lda.AuthorTopic(2, alpha=alpha, beta=beta), TINY, authors)

    def log_joint(paths):
        places, topics = np.divmod(paths, 2)
        return reference.log_joint_lda(lists[documents, places], words, topics, alpha, beta)

    posterior = reference.enumerate_posterior(4, 4, log_joint)
    assert_visits(posterior, chain, lambda: chain.credits * 2 + chain.topics, 4)


@pytest.mark.parametrize("counts", [[0, 0, 0], [3, 1, 0], [40, 0, 9]])
def test_ctm_logits_match_importance_sampling(counts):
    mean, n_documents = np.array([0.5, 0, -1]), 2000
    covariance = np.array([[1.5, -0.4, 0.9], [-0.4, 1, 0], [0.9, 0, 2]])
    proposed = softmax(np.random.default_rng(0).multivariate_normal(mean, covariance, 300_000), 1)
    expected = np.average(proposed, axis=0, weights=softmax(np.log(proposed) @ counts))

    topics = np.tile(np.repeat(np.arange(3, dtype=np.uint16), counts), n_documents)
    starts = np.arange(n_documents + 1, dtype=np.uint64) * np.uint64(sum(counts))
    logits, mixtures = np.zeros((2, n_documents, 3), np.float32)
    prior = ctm.Gaussian(mean.astype(np.float32), np.linalg.inv(covariance).astype(np.float32))
    for seed in np.random.default_rng(1).integers(2**64, size=300, dtype=np.uint64):
        noise = ctm.Noise(ctm.NORMALS, ctm.EXPONENTIALS, seed, 2**32)
        arguments = starts, topics, logits, mixtures, prior, noise, ctm.empty_batch(3)
        ctm.update_logits((0, n_documents), *arguments)

    np.testing.assert_allclose(mixtures.mean(axis=0), expected, rtol=0.05)


def splitmix(seed, position):
    bits = (seed + position * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return (bits >> 40) / 2**24


@pytest.mark.parametrize("n_topics", [37, 150])
def test_given_the_same_random_numbers_it_is_the_plain_sampler(n_topics):
    counts = np.random.default_rng(0).poisson(0.6, (20, 30))
    alpha, beta = np.linspace(0.05, 0.5, n_topics), 0.02
    chain, documents, words = start_chain(lda.LDA(n_topics, alpha=alpha, beta=beta), counts)
    topics, by_lane = chain.topics.astype(int), np.argsort(np.arange(n_topics) % 16, kind="stable")

    def choose(token, chances):
        seed = int(chain.random().integers(2**64, dtype=np.uint64))
        return by_lane[np.searchsorted(chances[by_lane].cumsum(), splitmix(seed, token), "right")]

    for _ in range(3):
        step(chain)
        reference.gibbs_sweep(documents, words, topics, alpha, beta, choose)
        np.testing.assert_array_equal(chain.topics, topics)


def test_stale_counts_do_not_shift_the_posterior(monkeypatch):
    counts = lda_corpus(4001, 50)[0]
    model = lda.LDA(6, optimize_priors=False)
    tuned, documents, words = start_chain(model, counts)
    assert (tuned.grid.n_blocks, tuned.grid.in_flight) == (4, 8)
    for _ in range(120):
        step(tuned)

    monkeypatch.setattr(schedule, "plan", lambda *_: (1, 1))
    exact = start_chain(model, counts)[0]
    columns = np.argsort(tuned.grid.word_rows)[words]
    exact.topics = tuned.topics[np.lexsort((columns, documents))]
    exact.recount()

    for chain in (tuned, exact):
        for _ in range(40):
            chain.advance()
    assert tuned.trace[:, 1].mean() == pytest.approx(exact.trace[:, 1].mean(), abs=0.005)


@pytest.mark.parametrize("name", ["LDA", "CTM", "PAM", "AuthorTopic"])
def test_counts_stay_consistent(name):
    counts = lda_corpus(1100, 190)[0]
    authors = sparse.hstack([random_authors(1100), np.ones((1100, 1))], format="csr")
    chain, documents, words = start_chain(getattr(lda, name)(21), counts, authors)

    for _ in range(3):
        chain.advance()

    expected = reference.table(words, chain.topics, chain.word_topic.shape)
    np.testing.assert_array_equal(chain.word_topic, expected)
    np.testing.assert_array_equal(chain.totals, expected.sum(axis=0))
    np.testing.assert_array_equal(expected.sum(axis=1)[chain.grid.word_rows], counts.sum(axis=0))
    if name == "LDA":
        expected = reference.table(documents, chain.topics, chain.doc_topic.shape)
        np.testing.assert_array_equal(chain.doc_topic, expected)
    if name == "AuthorTopic":
        credited = authors.indices[authors.indptr[documents] + chain.credits]
        expected = reference.table(credited, chain.topics, chain.author_topic.shape)
        np.testing.assert_array_equal(chain.author_topic, expected)
        np.testing.assert_array_equal(chain.sizes, expected.sum(axis=1))


def test_counts_are_exact_beyond_single_precision():
    chain, _, words = start_chain(lda.LDA(3), np.full((10, 4), 5))
    chain.word_topic[:, :3] += 2**24 + 1
    chain.totals[:3] += 4 * (2**24 + 1)

    step(chain)

    expected = reference.table(words, chain.topics, (4, 3)) + 2**24 + 1
    np.testing.assert_array_equal(chain.word_topic[:, :3], expected)
    np.testing.assert_array_equal(chain.totals[:3], expected.sum(axis=0))


def test_the_trace_is_the_joint_probability_per_token():
    counts = np.random.default_rng(0).poisson(0.8, (15, 12))
    alpha = np.array([0.1, 0.5, 0.2, 1.0])
    chain, documents, words = start_chain(lda.LDA(4, alpha=alpha, optimize_priors=False), counts)

    chain.advance()

    expected = reference.log_joint_lda(documents, words, chain.topics, alpha, 0.01) / len(words)
    np.testing.assert_allclose(chain.trace, [[1, expected]])
