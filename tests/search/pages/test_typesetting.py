import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.index.builder import build_index
from search.index.reader import Index
from search.pages.typesetting import SNIPPET_LENGTH, Marker, typeset
from search.papers import Paper


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("$k$-means", "k-means"),
        (r"50% faster, 5\% cheaper", "50% faster, 5% cheaper"),
        (r"an \emph{exact} and {\em fast} test", "an exact and fast test"),
        (r"Erd\H{o}s--R\'enyi ``graphs''", "Erdős–Rényi “graphs”"),
        ("from $5 to $10", "from $5 to $10"),
        (r"as in \cite{knuth}.", "as in."),
        ("the set {1, 2} at http://a.org/~b", "the set {1, 2} at http://a.org/~b"),
        (r"$O(n \log n)$, $\alpha \leq 2$, $\frac{1}{2}$", "O(n log n), α ≤ 2, 1/2"),
    ],
)
def test_latex_reads_as_text(source, plain):
    assert typeset(source).plain == plain


def test_formulas_become_mathml_and_unreadable_ones_stay_as_they_are():
    html = typeset(r"In $O(n^2)$ time, unless $x^$ or $\left($.").html()
    assert "<msup><mi>n</mi><mn>2</mn></msup>" in html
    assert "<code>x^</code>" in html


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (r"\mathop{poly}(n)", "poly(n)"),
        (r"\text{a<b}+c", "a<b+c"),
        (r"\text{<b>&}", "<b>&"),
        (r"\boxed{x}<y", "x<y"),
    ],
)
def test_no_part_of_a_formula_is_lost(formula, shown):
    html = lxml.html.fromstring(typeset(f"${formula}$").html())
    assert html.text_content() == shown
    assert not html.xpath("//mi/* | //mo/*")


@pytest.mark.parametrize(
    "formula",
    [r"\def\a{xx}\def\b{\a\a}\b", r"\newcommand{\a}{xx}\a\a", r"\sideset{}{}{\sideset{}{}{x}}"],
)
def test_what_can_multiply_a_formula_is_not_expanded(formula):
    assert typeset(f"${formula}$").html() == f"<code>{formula}</code>"


PIECES = [
    *"${}^_\\%&<> x",
    r"\text{",
    "<img src=x onerror=a()>",
    r"\href{javascript:a}{b}",
    "\U000f0005",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_latex_becomes_live_markup(source):
    html = lxml.html.fromstring(f"<p>{typeset(f'${source}$ {source}').html()}</p>")
    assert all(element.tag in ("p", "code") or element.tag[0] == "m" for element in html.iter())
    assert not html.xpath("//@href | //@src | //@style | //@onerror")


@pytest.mark.parametrize("filler", ["Filler words here. ", "Füller words here. "])
def test_a_snippet_shows_and_marks_every_form_of_the_querys_words(on_shelf, filler):
    vocabulary = on_shelf("keyword").index.vocabulary
    marker = Marker(vocabulary, vocabulary.analyze("cluster speech"))
    text = typeset(f"A cluster. {filler * 30}Clustering of $x$ speech, not clue. {filler * 30}")
    marks = marker(text.text)

    snippet = lxml.html.fromstring(f"<p>{text.html(marks, text.snippet(marks))}</p>")
    assert snippet.xpath("//mark/text()") == ["Clustering", "speech"]
    assert snippet.text == "… "
    assert len(snippet.text_content()) <= SNIPPET_LENGTH + 4


@pytest.mark.parametrize(
    ("normalization", "text", "query", "marked"),
    [
        ("stem", "Rényi-graphs ≤ a graph, İ (Renyi)", "renyi graph", "Rényi graphs graph Renyi"),
        ("stem", "基于GPU的图 on GPUs", "gpu 图", "GPU 图 GPUs"),
        ("lemma", "A mouse, a mouse and two mice", "mouse", "mouse mouse mice"),
    ],
)
def test_words_are_marked_in_any_script_and_form(tmp_path, normalization, text, query, marked):
    build_index([Paper("1", text)], tmp_path / "index", normalization=normalization)
    vocabulary = Index(tmp_path / "index").vocabulary
    marks = Marker(vocabulary, vocabulary.analyze(query))(text)
    assert [text[mark.start : mark.stop] for mark in marks] == marked.split()
