import numpy as np
import pytest
from scipy import stats

import lda
from lda import evaluation
from tests.lda.corpora import lda_corpus


def test_halves_add_up_and_differ_by_at_most_one_token():
    counts = np.random.default_rng(0).poisson(0.3, (50, 9))

    seen, unseen = evaluation.split_documents(counts)

    np.testing.assert_array_equal((seen + unseen).toarray(), counts)
    np.testing.assert_array_equal(seen.sum(axis=1) - unseen.sum(axis=1), counts.sum(axis=1) % 2)
    assert unseen.min() == 0


def test_perplexity_of_a_worked_example():
    topics, mixtures = np.array([[0.5, 0.5, 0], [0, 0.2, 0.8]]), np.array([[1, 0], [0.5, 0.5]])
    found = evaluation.perplexity(mixtures, topics, [[2, 0, 0], [0, 1, 1]])
    assert found == pytest.approx((0.5 * 0.5 * 0.35 * 0.4) ** -0.25)


def test_completion_prefers_the_planted_number_of_topics_and_cannot_beat_the_truth():
    counts, topics, mixtures = lda_corpus(500, 50)
    train, test = counts[:300], counts[300:]

    few, right = (
        evaluation.held_out_perplexity(lda.LDA(k, n_sweeps=100).fit(train), test) for k in (3, 6)
    )

    truth = evaluation.perplexity(mixtures[300:], topics, evaluation.split_documents(test)[1])
    assert truth < right < few


def test_one_word_documents_leave_nothing_to_score():
    model = lda.LDA(2, n_sweeps=1).fit(np.eye(3))
    with pytest.raises(ValueError, match="nothing to score"):
        evaluation.held_out_perplexity(model, np.eye(3))


def test_npmi_of_words_that_always_never_and_by_chance_meet():
    counts = np.array([[1, 5, 0, 1], [2, 1, 0, 0], [0, 0, 1, 1], [0, 0, 3, 0]])
    topics = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]])
    np.testing.assert_allclose(evaluation.npmi(topics, counts, 2), [1, -1, 0])


def test_npmi_of_a_worked_example():
    counts = [[1, 1], [1, 1], [1, 0], [0, 0], [0, 0]]
    expected = np.log(0.4 / (0.6 * 0.4)) / -np.log(0.4)
    assert evaluation.npmi(np.ones((1, 2)), counts) == pytest.approx([expected])


def test_relevance_trades_frequency_for_distinctiveness():
    topics, frequency = np.array([[0.5, 0.3, 0.15, 0.05]]), np.array([1000, 100, 20, 0])

    def ranked(weight):
        return evaluation.top_words(topics, relevance=weight, word_counts=frequency)[0].tolist()

    assert [ranked(1), ranked(0.6), ranked(0)] == [[0, 1, 2, 3], [1, 2, 0, 3], [2, 1, 0, 3]]


def test_ties_go_to_the_earlier_position():
    assert evaluation.largest(np.array([1, 3, 1, 3, 1]), 3).tolist() == [1, 3, 0]
    assert evaluation.largest(np.array([]), 3).tolist() == []


def test_symmetric_kl():
    first, *others = np.random.default_rng(0).dirichlet(np.ones(5), 4)
    expected = [stats.entropy(first, other) + stats.entropy(other, first) for other in others]
    np.testing.assert_allclose(evaluation.symmetric_kl(first, np.array(others)), expected)
