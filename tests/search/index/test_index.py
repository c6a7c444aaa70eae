import json
import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

from jobs.errors import UserError
from search.formulas import mathml
from search.index import postings
from search.index.builder import build_index
from search.index.reader import Field, Index
from search.index.spelling import within_edits
from search.index.vocabulary import UNKNOWN
from search.papers import Paper

PAPERS = [
    Paper("A1", "The World Wide Web", ("J. Müller", "Ada Web"), "Links on the web. GPU and GPU.",
          ("cs.IR", "cs.AI"), "1999-03-04", "https://example.org/a", "10.1000/a"),
    Paper("a1", r"On $k$-Means Clustering", ("Muller, J.", "Jan Müller"), "Wide clusters cluster.",
          ("cs.AI",), "2005"),
    Paper("b", "", ("Jana Müller", "Jana Müller", "?"), "The whole world"),
    Paper("c", "Wide web", (), ""),
]  # fmt: skip


@pytest.fixture
def index_of(tmp_path):
    def build(papers, **options):
        build_index(papers, tmp_path / "index", **options)
        return Index(tmp_path / "index")

    return build


@pytest.fixture
def index(index_of):
    return index_of(PAPERS)


def found(index, text, field=None):
    return index.phrase(index.vocabulary.analyze(text), field)[0].tolist()


def test_papers_come_back_whole_and_are_found_by_id_title_and_category(index):
    assert [index.paper(doc) for doc in range(len(index))] == PAPERS
    assert [index.find_id(id_) for id_ in ("A1", "a1", "B", "z", "")] == [0, 1, 2, None, None]
    assert index.find_title("on k-means clustering!").tolist() == [1]
    assert index.find_title("").tolist() == []
    assert index.in_category("cs.AI").tolist() == [0, 1]
    assert index.in_category("cs.IR").tolist() == [0]
    assert index.dates.tolist() == [19990304, 20050000, 0, 0]


def test_phrases_keep_stop_words_and_stay_inside_a_field(index):
    assert found(index, "wide web") == [0, 3]
    assert found(index, "on the web") == [0]
    assert found(index, "on web") == []
    assert found(index, "web links") == []
    assert found(index, "web", Field.AUTHORS) == [0]
    assert found(index, "world", Field.ABSTRACT) == [2]
    assert found(index, "wide unheard") == []


def test_words_are_shown_as_written_and_found_in_any_form(index):
    vocabulary = index.vocabulary
    assert vocabulary.display[vocabulary.term("gpu")] == "GPU"
    assert vocabulary.term("clustered") == vocabulary.term("Clustering") != UNKNOWN
    assert all(vocabulary.term(word) == term for term, word in enumerate(vocabulary.display))
    assert vocabulary.with_prefix("Clusteri").tolist() == [vocabulary.term("cluster")]
    assert vocabulary.suggest("wrold") == "world"
    assert vocabulary.suggest("clustreng") == "clustering"
    assert vocabulary.suggest("zebra") is None


def test_edits_count_a_swap_as_one():
    assert within_edits("ab", "ba", 1)
    assert within_edits("kitten", "sitting", 3)
    assert not within_edits("kitten", "sitting", 2)


def test_spellings_of_a_name_are_one_author_and_fuller_names_are_only_offered(index):
    authors = index.authors
    initial, *others = authors.find(r"M\"uller, J.")
    assert (authors.names[initial], authors.papers[initial].tolist()) == ("J. Müller", [0, 1])
    assert sorted(authors.names[other] for other in others) == ["Jan Müller", "Jana Müller"]
    assert authors.namesakes(authors.find("Jan Muller")[0]) == [initial]
    assert [authors.names[a] for a in authors.of_paper[0]] == ["J. Müller", "Ada Web"]
    assert len(authors.of_paper[2]) == 1
    assert authors.find("?") == []


def test_postings_and_vectors_match_weights_worked_out_directly(index_of, monkeypatch):
    monkeypatch.setattr(postings, "_TOKENS_AT_ONCE", 17)
    rng, words = random.Random(0), ["the", "cat", "dog", "fish", "bird", "newt"]
    fields = [[rng.choices(words, k=rng.randrange(n)) for n in (4, 30, 2)] for _ in range(40)]
    index = index_of(
        Paper(str(i), " ".join(title), tuple(names), " ".join(abstract))
        for i, (title, abstract, names) in enumerate(fields)
    )
    counts = [Counter(word for field in paper for word in field) for paper in fields]
    lengths = [max(count.total() - count["the"], 1) for count in counts]

    for word in words:
        docs = [doc for doc, count in enumerate(counts) if count[word]]
        idf = math.log(1 + (40 - len(docs) + 0.5) / (len(docs) + 0.5))
        norms = [1.2 * (0.25 + 0.75 * lengths[doc] * 40 / sum(lengths)) for doc in docs]
        scores = [idf / (1 + n / counts[doc][word]) for doc, n in zip(docs, norms, strict=True)]
        term = index.vocabulary.term(word)
        assert index.postings(term)[0].tolist() == docs
        assert index.postings(term)[1] == pytest.approx(scores, rel=1e-5)
        for field in Field:
            inside = [doc for doc in docs if word in fields[doc][field]]
            assert index.postings(term, field)[0].tolist() == found(index, word, field) == inside

    for doc, (title, abstract, _) in enumerate(fields):
        terms, uses, weights = index.vector(doc)
        vector = dict(zip(map(index.vocabulary.display.__getitem__, terms), uses, strict=True))
        assert vector == Counter(word for word in title + abstract if word != "the")
        tf_idf = (1 + np.log(uses)) * index.vocabulary.idf[terms]
        assert weights == pytest.approx(tf_idf / np.linalg.norm(tf_idf), rel=1e-5)


def test_phrases_are_counted_as_by_reading_every_field(index_of):
    rng, words = random.Random(1), ["the", "cat", "dog"]
    fields = [[rng.choices(words, k=rng.randrange(n)) for n in (5, 40, 4)] for _ in range(30)]
    index = index_of(
        Paper(str(i), " ".join(title), (" ".join(name),), " ".join(abstract))
        for i, (title, abstract, name) in enumerate(fields)
    )
    phrases = [list(phrase) for n in range(1, 5) for phrase in product(words, repeat=n)]

    for phrase, field in product(phrases, [None, *Field]):
        expected = Counter(
            doc
            for doc, paper in enumerate(fields)
            for text in (paper if field is None else [paper[field]])
            for start in range(len(text))
            if text[start : start + len(phrase)] == phrase
        )
        docs, counts = index.phrase(index.vocabulary.analyze(" ".join(phrase)), field)
        assert list(zip(docs, counts, strict=True)) == list(expected.items())


@pytest.mark.parametrize(
    ("language", "text", "queries"),
    [
        ("english", "基于深度学习的图像分类", ["深度学习", "图像", "类"]),
        ("english", "ニューラルネットワークによる機械翻訳", ["ネットワーク", "機械翻訳", "ﾈｯﾄ"]),
        ("english", "자연어 처리를 위한 모델", ["처리", "자연어"]),
        ("german", "Die Häuser der Städte", ["Haus", "hauser", "STADT"]),
        ("french", "Les réseaux généralement", ["réseau", "reseaux", "generalement"]),
        ("russian", "Обучение нейронных сетей", ["нейронная сеть"]),
    ],
)
def test_other_languages_and_scripts_are_found(index_of, language, text, queries):
    index = index_of([Paper("1", "学生 ネコ other"), Paper("2", text)], language=language)
    assert [found(index, query) for query in queries] == [[1]] * len(queries)


def test_papers_without_a_single_word_can_be_indexed(index_of):
    index = index_of([Paper("1", "$x^2$"), Paper("2", "?!")])
    assert index.vocabulary.analyze("anything") == [UNKNOWN]
    assert index.vocabulary.suggest("anything") is None
    assert len(index.vector(1)[0]) == 0


def test_the_first_formulas_are_stored_and_the_rest_converted_when_asked_for(index_of):
    index = index_of([Paper("1", r"$x^2$ for \$5"), Paper("2", "", (), "$x^2$ and $y_1$")])
    mathml.cache_clear()

    assert "<msup><mi>x</mi><mn>2</mn></msup>" in index.formulas.mathml("x^2")
    assert mathml.cache_info().misses == 0
    assert "<msub><mi>y</mi><mn>1</mn></msub>" in index.formulas.mathml("y_1")
    assert mathml.cache_info().misses == 1


def test_an_interrupted_build_leaves_nothing(tmp_path):
    def papers():
        yield PAPERS[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_index(papers(), tmp_path / "index")
    assert list(tmp_path.iterdir()) == []


def test_a_newer_format_is_refused(index):
    manifest = index.path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(UserError, match="newer Berrypick"):
        Index(index.path)


@pytest.mark.parametrize("name", ["manifest.json", "tokens.npy", "papers.txt"])
def test_a_truncated_file_is_named(index, name):
    whole = (index.path / name).read_bytes()
    (index.path / name).unlink()
    (index.path / name).write_bytes(whole[:-8])
    with pytest.raises(UserError, match=f"{name} is missing or damaged"):
        Index(index.path)
