"""The specification: each model's joint probability, and a plain LDA sampler."""

from itertools import product

import numpy as np
from scipy.special import gammaln, softmax


def table(rows, columns, shape):
    counts = np.zeros(shape)
    np.add.at(counts, (rows, columns), 1)
    return counts


def conditional(word_topic, totals, doc_topic, alpha, beta, n_words):
    """The chance of each topic for one token, given counts that leave it out."""
    weights = (word_topic + beta) / (totals + n_words * beta) * (doc_topic + alpha)
    return weights / weights.sum()


def gibbs_sweep(documents, words, topics, alpha, beta, choose):
    """Redraw every token in turn. `choose(token, chances)` makes the draw."""
    word_topic = table(words, topics, (words.max() + 1, len(alpha)))
    doc_topic = table(documents, topics, (documents.max() + 1, len(alpha)))
    for token, (d, w) in enumerate(zip(documents, words, strict=True)):
        word_topic[w, topics[token]] -= 1
        doc_topic[d, topics[token]] -= 1
        totals = word_topic.sum(axis=0)
        chances = conditional(word_topic[w], totals, doc_topic[d], alpha, beta, len(word_topic))
        topics[token] = choose(token, chances)
        word_topic[w, topics[token]] += 1
        doc_topic[d, topics[token]] += 1


def log_polya(rows, columns, prior, n_rows):
    """The log probability of a sequence, with each row's multinomial integrated out."""
    counts = table(rows, columns, (n_rows, prior.shape[-1]))
    prior = np.broadcast_to(prior, counts.shape)
    cells = gammaln(counts + prior) - gammaln(prior)
    return cells.sum() + np.sum(gammaln(prior.sum(1)) - gammaln((counts + prior).sum(1)))


def log_words(words, topics, n_topics, beta):
    return log_polya(topics, words, np.full(words.max() + 1, beta), n_topics)


def log_joint_lda(documents, words, topics, alpha, beta):
    mixtures = log_polya(documents, topics, alpha, documents.max() + 1)
    return mixtures + log_words(words, topics, len(alpha), beta)


def log_joint_pam(documents, words, supers, topics, root, priors, beta):
    n_documents, (n_supers, n_topics) = documents.max() + 1, priors.shape
    above = log_polya(documents, supers, np.full(n_supers, root), n_documents)
    rows = documents * n_supers + supers
    below = log_polya(rows, topics, np.tile(priors, (n_documents, 1)), n_documents * n_supers)
    return above + below + log_words(words, topics, n_topics, beta)


def enumerate_posterior(n_tokens, n_choices, log_joint):
    """Every assignment of the tokens, in counting order, and its probability."""
    states = np.array(list(product(range(n_choices), repeat=n_tokens)))
    return states, softmax([log_joint(state) for state in states])
