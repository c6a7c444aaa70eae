"""Each model finds what was planted in a generated corpus."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

import lda
from lda.evaluation import held_out_perplexity, symmetric_kl
from tests.lda.corpora import lda_corpus, match, plant


@pytest.mark.parametrize("seed", range(3))
def test_lda_recovers_topics_mixtures_and_priors(seed):
    alpha = np.array([0.05, 0.1, 0.1, 0.2, 0.3, 0.5])
    counts, topics, mixtures = lda_corpus(1000, 50, alpha)

    model = lda.LDA(6, n_sweeps=160, random_state=seed).fit(counts[100:])

    order, overlap = match(topics, model.topic_word_)
    assert overlap.min() > 0.9
    assert np.abs(model.doc_topic_[:, order] - mixtures[100:]).mean() < 0.04
    assert np.abs(model.transform(counts[:100])[:, order] - mixtures[:100]).mean() < 0.04
    np.testing.assert_allclose(model.alpha_[order], alpha, rtol=0.25)
    assert 0.035 < model.beta_ < 0.07


def test_ctm_recovers_correlations_and_predicts_better_for_them():
    covariance = 3 * np.eye(8)
    for first, second, strength in [(0, 1, 0.7), (2, 3, 0.5), (4, 5, -0.7)]:
        covariance[first, second] = covariance[second, first] = 3 * strength
    logits = np.random.default_rng(0).multivariate_normal(
        np.linspace(-0.5, 0.5, 8), covariance, 1800
    )
    counts, topics = plant(softmax(logits, axis=1), 40)
    train, test = counts[:1200], counts[1200:]

    model = lda.CTM(8, n_sweeps=300).fit(train)

    order, overlap = match(topics, model.topic_word_)
    planted = np.corrcoef((logits - logits.mean(axis=1, keepdims=True)).T)
    assert overlap.min() > 0.85
    np.testing.assert_allclose(model.correlation_[np.ix_(order, order)], planted, atol=0.15)
    plain = lda.LDA(8, n_sweeps=300).fit(train)
    assert held_out_perplexity(model, test) < held_out_perplexity(plain, test)


def test_pam_recovers_the_hierarchy():
    rng = np.random.default_rng(0)
    priors = np.full((3, 10), 0.01)
    priors[:, :9] += np.kron(np.eye(3), [1.0, 0.6, 0.4])
    priors[:, 9] = 0.5  # Every area has this topic.
    doc_super = rng.dirichlet([0.1] * 3, 900)
    within = np.stack([rng.dirichlet(prior, 900) for prior in priors], axis=1)
    counts, topics = plant(np.einsum("ds,dsk->dk", doc_super, within), 50)

    model = lda.PAM(10, n_super_topics=3, n_sweeps=200).fit(counts)

    order, overlap = match(topics, model.topic_word_)
    areas, shared = match(priors / priors.sum(1, keepdims=True), model.super_sub_[:, order])
    assert overlap.min() > 0.85
    assert shared.min() > 0.9
    assert np.mean(model.doc_super_[:, areas].argmax(1) == doc_super.argmax(1)) > 0.9
    np.testing.assert_allclose(model.super_alpha_.sum(axis=1), priors.sum(axis=1), rtol=0.3)


def test_author_topic_tells_apart_authors_who_never_write_alone():
    rng = np.random.default_rng(0)
    interests = rng.dirichlet([0.15] * 6, 40)
    interests[1] = interests[0]
    teams = np.array([rng.permutation(40) < rng.integers(2, 4) for _ in range(700)])
    counts, topics = plant(teams @ interests / teams.sum(axis=1, keepdims=True), 50)

    model = lda.AuthorTopic(6, n_sweeps=200).fit(counts, sparse.csr_array(teams))

    order, overlap = match(topics, model.topic_word_)
    assert overlap.min() > 0.9
    assert np.minimum(model.author_topic_[:, order], interests).sum(axis=1).min() > 0.85
    assert 1 in symmetric_kl(model.author_topic_[0], model.author_topic_).argsort()[:4]
    named = held_out_perplexity(model, counts[:200], authors=teams[:200])
    assert named < held_out_perplexity(model, counts[:200])
