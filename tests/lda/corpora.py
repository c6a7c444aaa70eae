"""Generated corpora whose topics are known."""

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

import lda
from lda.schedule import Grid, Workers
from lda.validation import count_matrix

MODELS = ["LDA", "CTM", "PAM", "AuthorTopic"]


def plant(mixtures, length, n_words=300, seed=0):
    """Counts drawn from the mixtures, and the topics that were drawn for them."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(n_words, 0.05), mixtures.shape[1])
    return sparse.csr_array(rng.multinomial(length, mixtures @ topics)), topics


def lda_corpus(n_documents, length, alpha=(0.2,) * 6):
    mixtures = np.random.default_rng(1).dirichlet(alpha, n_documents)
    return (*plant(mixtures, length), mixtures)


def random_authors(n_documents, n_authors=40):
    """None to a few for each document."""
    return sparse.csr_array(np.random.default_rng(2).random((n_documents, n_authors)) < 0.05)


def fit(name, counts, *, progress=None, checkpoint=None, **params):
    extra = [random_authors(counts.shape[0])] if name == "AuthorTopic" else []
    model = getattr(lda, name)(**params)
    return model.fit(counts, *extra, progress=progress, checkpoint=checkpoint)


def assert_same_bits(first, second):
    for name, value in vars(first).items():
        if name.endswith("_"):
            np.testing.assert_array_equal(value, getattr(second, name), err_msg=name)


def match(planted, found):
    """For each planted distribution, the found one that is closest, and the mass they share."""
    overlap = np.minimum(planted[:, None], found[None]).sum(axis=2)
    rows, columns = linear_sum_assignment(-overlap)
    return columns, overlap[rows, columns]


def start_chain(model, counts, *data):
    """The model's chain with no warm-up, and each token's document and word."""
    settings = model._settings()
    settings = type(settings)(**{**vars(settings), "warm_up": 0})
    grid = Grid.for_fitting(count_matrix(counts))
    chain = model._chain(grid, settings, Workers(1), *data)
    chain.recount()
    return chain, grid.by_token(np.arange(grid.n_documents)), grid.words.astype(int)


def step(chain):
    chain.sweeps_done += 1
    chain.sweep()
