import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

import lda
from tests.lda.corpora import MODELS, assert_same_bits, fit, lda_corpus, random_authors

COUNTS = lda_corpus(1100, 190)[0]  # Large enough to be cut into blocks.
SMALL = lda_corpus(40, 50)[0]


def assert_distributions(table, shape):
    assert table.shape == shape
    assert (table > 0).all()
    np.testing.assert_allclose(table.sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("name", MODELS)
def test_a_seed_gives_the_same_bits_on_any_number_of_threads(name):
    one, *others = (fit(name, COUNTS, n_topics=19, n_sweeps=12, n_threads=n) for n in (1, 2, 5))

    for other in others:
        assert_same_bits(one, other)
    reseeded = fit(name, COUNTS, n_topics=19, n_sweeps=12, random_state=1)
    assert not np.array_equal(one.topic_word_, reseeded.topic_word_)


def test_the_same_bits_without_vector_units_and_with_nowhere_to_cache():
    script = (
        "import sys, lda, numpy; from tests.lda.corpora import lda_corpus;"
        "model = lda.LDA(40, n_sweeps=12).fit(lda_corpus(1100, 190)[0]);"
        "sys.stdout.buffer.write(model.topic_word_.tobytes())"
    )
    settings = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}

    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | settings)

    assert output == lda.LDA(40, n_sweeps=12).fit(COUNTS).topic_word_.tobytes()


def test_importing_the_package_and_its_measures_loads_no_compiler():
    script = "import sys, lda; lda.evaluation; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("name", MODELS)
def test_a_new_document_gets_the_same_mixture_in_any_company(name):
    model = fit(name, SMALL, n_topics=5, n_sweeps=20, n_threads=3)

    together = model.transform(COUNTS[:80])

    assert_distributions(together, (80, 5))
    np.testing.assert_array_equal(model.transform(COUNTS[[70, 3]]), together[[70, 3]])
    assert_distributions(model.transform(np.zeros((2, 300))), (2, 5))
    assert model.transform(np.zeros((0, 300))).shape == (0, 5)


def test_known_authors_inform_a_new_document_and_are_not_changed_by_it():
    model, authors = fit("AuthorTopic", SMALL, n_topics=5, n_sweeps=20), random_authors(40)

    together = model.transform(SMALL, authors)

    np.testing.assert_array_equal(model.transform(SMALL[30:], authors[30:]), together[30:])
    assert not np.array_equal(model.transform(SMALL), together)
    assert_distributions(model.author_topic_, (40, 5))


@pytest.mark.parametrize("name", MODELS)
def test_empty_one_word_and_book_length_documents(name):
    counts = np.vstack([np.zeros(300), np.eye(300)[5], COUNTS.sum(axis=0), np.zeros(300)])

    model = fit(name, counts, n_topics=4, n_sweeps=4)

    assert_distributions(model.topic_word_, (4, 300))
    assert_distributions(model.doc_topic_, (4, 4))
    assert np.isfinite(model.log_likelihood_trace_).all()


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("counts", [[[1]], [[200_000]], [[0, 3], [0, 0]]])
@pytest.mark.parametrize("prior", [1e-8, 1e6])
def test_degenerate_corpora_and_extreme_priors(name, counts, prior):
    counts = np.array(counts)
    model = fit(name, counts, n_topics=3, n_sweeps=2, alpha=prior, beta=prior)

    assert_distributions(model.topic_word_, (3, counts.shape[1]))
    assert_distributions(model.doc_topic_, (len(counts), 3))


@pytest.mark.parametrize("n_topics", [2, 2000])
def test_the_fewest_and_the_most_topics(n_topics):
    model = lda.LDA(n_topics, n_sweeps=1).fit(SMALL)
    assert_distributions(model.transform(SMALL[:2]), (2, n_topics))


def test_fixed_priors_stay_fixed():
    model = lda.LDA(4, n_sweeps=30, alpha=0.3, beta=0.001, optimize_priors=False).fit(SMALL)

    assert (model.alpha_.tolist(), model.beta_) == ([0.3] * 4, 0.001)
    assert model.log_likelihood_trace_[:, 0].tolist() == [1, 10, 20, 30]


def test_storage_does_not_change_the_model_and_the_input_is_left_alone():
    entries = SMALL.tocoo()
    tokens = np.repeat(entries.row, entries.data), np.repeat(entries.col, entries.data)
    repeated = sparse.csr_array(
        (np.ones(len(tokens[0])), tokens[1][::-1], np.arange(41) * 50), shape=SMALL.shape
    )[::-1]
    before = repeated.indices.copy()
    expected = lda.LDA(4, n_sweeps=3).fit(SMALL)

    for counts in [repeated, sparse.csc_matrix(SMALL), SMALL.toarray().tolist(), SMALL * 1.0]:
        assert_same_bits(expected, lda.LDA(4, n_sweeps=3).fit(counts))
    np.testing.assert_array_equal(repeated.indices, before)


def test_progress_counts_sweeps():
    calls = []
    lda.LDA(3, n_sweeps=3).fit(SMALL, progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


def test_an_unseeded_fit_can_be_repeated_from_its_recorded_seed():
    model = lda.LDA(3, n_sweeps=3, random_state=None).fit(SMALL)
    assert_same_bits(model, lda.LDA(3, n_sweeps=3, random_state=model.seed_).fit(SMALL))


def test_parameters_follow_scikit_learn():
    model = lda.PAM(4, n_sweeps=3).set_params(n_super_topics=3)
    copy = type(model)(**model.get_params())

    np.testing.assert_array_equal(copy.fit_transform(SMALL), model.fit(SMALL).doc_topic_)
    assert copy.super_sub_.shape == (3, 4)
    with pytest.raises(ValueError, match="'topics' is not a parameter"):
        model.set_params(topics=3)


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ([[1, -1]], "negative"),
        ([[0.5, 1]], "fractions"),
        ([[np.nan, 1]], "NaN"),
        ([[2**40, 1]], "limit"),
        ([[0, 0]], "no words"),
        (np.zeros((0, 3)), "no words"),
        ([1, 2], "matrix of numbers"),
        ([["some", "text"]], "matrix of numbers"),
        ([[1, 2], [3]], "matrix of numbers"),
        (None, "matrix of numbers"),
    ],
)
def test_bad_counts_are_refused_with_the_cause(counts, cause):
    with pytest.raises(ValueError, match=cause):
        lda.LDA().fit(counts)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_topics", value) for value in (1, 2001, 2.5, "20")],
        *[("alpha", value) for value in (0, np.nan, "auto", [0.1, 0.2], None)],
        *[(name, 0) for name in ("n_sweeps", "n_samples", "n_threads", "n_super_topics")],
        *[(name, -1) for name in ("beta", "random_state", "root_alpha")],
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        lda.PAM(**{name: value}).fit(SMALL)


def test_mismatched_inputs_are_refused():
    model = lda.AuthorTopic(3, n_sweeps=1)
    with pytest.raises(ValueError, match="not fitted"):
        model.transform(SMALL)
    with pytest.raises(ValueError, match="needs authors"):
        model.fit(SMALL)
    with pytest.raises(ValueError, match="authors has 7 rows"):
        model.fit(SMALL, random_authors(7))

    model.fit(SMALL, random_authors(40))
    with pytest.raises(ValueError, match="same vocabulary"):
        model.transform(SMALL[:, :10])
    with pytest.raises(ValueError, match="40 columns"):
        model.transform(SMALL, random_authors(40, 9))
