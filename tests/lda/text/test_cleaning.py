import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lda.text.stemming import LANGUAGES, normalize
from lda.text.stop_words import filler_words, stop_words, tailored_stop_list
from lda.text.tokens import fold, plain_text, split_words, word_spans


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"$k$-means runs in $O(n \log n)$ time", "k means runs in time"),
        (r"$\ell_1$-norm, $\alpha$-stable, $\mathsf{NP}$-hard", "l1 norm alpha stable NP hard"),
        (r"let $x$ and \(y^2\) be \[ x = \frac{a}{b} \] or $$z_i$$ so", "let and be or so"),
        (r"a \begin{equation} e = mc^2 \end{equation} b", "a b"),
        (r"$2 + x$ is $3$ or $4$", "is or"),
        (r"costs $5 or $10 for $k$-means, \$3 more", "costs 5 or 10 for k means 3 more"),
        (
            r"50% of \emph{all} {\bf bold} {L}ie groups~\cite[p. 3]{knuth84}",
            "50 of all bold Lie groups",
        ),
        (
            r"Erd\H{o}s, G\"odel, Mart\'{\i}n, {\L}ukasiewicz, Fran\c cois",
            "Erdős Gödel Martín Łukasiewicz François",
        ),
        (r"in \LaTeX, C++ and C#", "in LaTeX C++ and C#"),
        ("eﬃcient hy\u00adphen", "efficient hyphen"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("BERT模型", "BERT 模 模型 型"),
    ],
)
def test_words_of_a_text(text, words):
    assert split_words(text) == words.split()


@given(st.text("ab K1+#$\\{}-_^%é学 \n"))
def test_the_fast_path_agrees_with_the_general_one(text):
    assert split_words(text) == [word for _, _, word in word_spans(plain_text(text))]


@pytest.mark.parametrize("opening", ["$1 ", "\\(", "\\cite[", "\\begin{equation}", "{", "\\"])
def test_a_flood_of_unclosed_markup_leaves_the_last_word(opening):
    assert split_words(opening * 50_000 + " . survivor")[-1] == "survivor"


def test_folding_ignores_case_and_accents_but_not_vowel_signs():
    assert fold("Größe Łódź ÉCOLE") == "grosse lodz ecole"
    assert fold("कि") != fold("क")


@pytest.mark.parametrize(
    ("stem", "words"),
    [
        ("algorithm", "algorithm algorithmic Algorithms algorithmically"),
        ("classifi", "classified classifiers classify"),
        ("classif", "classification classifications"),
        ("univers", "universal university universe"),
    ],
)
def test_stems_are_those_of_the_thesis(stem, words):
    assert {normalize(word) for word in words.split()} == {stem}


def test_lemmas_keep_apart_what_stems_join():
    lemmas = [normalize(word, "english", "lemma") for word in ("universities", "universes")]
    assert lemmas == ["university", "universe"]


def test_stemming_english_loads_little_and_leaves_nltk_importable():
    script = (
        "import sys; from lda.text.stemming import normalize;"
        "print(normalize('clusters'), [m for m in sys.modules if m.startswith(('nltk', 'scipy'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "cluster []\n"


def test_every_snowball_language_has_a_stemmer_and_stop_words():
    normalize("clusters")
    from nltk.stem import SnowballStemmer

    assert set(LANGUAGES) == set(SnowballStemmer.languages) - {"porter"}
    for language in LANGUAGES:
        assert len(stop_words(language)) > 30
        assert all(normalize(word, language) for word in ("test", "éé", "aaa", "ووو", "ыыы"))


def test_subject_words_are_on_no_built_in_list():
    subjects = "world wide web network algorithm neural clustering relational abstraction address"
    listed = {normalize(word) for word in stop_words("english") | filler_words("english")}
    assert not listed & {normalize(word) for word in subjects.split()}


def test_no_filler_word_takes_a_subject_with_its_stem():
    subjects = "severe severity current named lateral base consequences"
    assert not set(map(normalize, filler_words("english"))) & set(map(normalize, subjects.split()))


def test_the_tailored_list_takes_both_ends():
    stopped = tailored_stop_list(np.array([1, 2, 50, 51]), 100, min_papers=2, max_share=0.5)
    assert stopped.tolist() == [True, False, False, True]
