import math
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.pages.build import build_page
from tests.fixtures.systems import SHELF, ids, parsed

pytestmark = pytest.mark.django_db  # The sample is trained through the database.

NUMBER = {paper.id: number for number, paper in enumerate(SHELF, 1)}


def found(system, query, **params):
    return [NUMBER[paper] for paper in ids(build_page(system, {"q": query, **params}))]


def test_the_order_is_bm25_over_title_abstract_and_authors(on_sample):
    system = on_sample("keyword", page_size=30)
    index, vocabulary = system.index, system.index.vocabulary
    texts = [
        " ".join([p.title, p.abstract, *p.authors]) for p in map(index.paper, range(len(index)))
    ]
    bags = [
        Counter(t for t in vocabulary.analyze(text) if not vocabulary.is_stop[t]) for text in texts
    ]
    mean_length = sum(bag.total() for bag in bags) / len(bags)

    def bm25(bag, terms):
        score = 0
        for term in terms:
            holders = sum(term in other for other in bags) if term in bag else 0
            idf = math.log(1 + (len(bags) - holders + 0.5) / (holders + 0.5))
            score += idf * bag[term] / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / mean_length))
        return score

    for query in ("density based clustering Diakhoumpa", "networks"):
        scores = [bm25(bag, vocabulary.analyze(query)) for bag in bags]
        page = build_page(system, {"q": query})
        shown = [scores[index.find_id(paper)] for paper in ids(page)]
        assert shown == pytest.approx(sorted(scores, reverse=True)[:30], rel=1e-5)
        assert page.total == sum(score > 0 for score in scores)


@pytest.mark.parametrize("filters", [{}, {"from": 2005}])
def test_a_phrase_is_ranked_by_its_own_frequency(on_sample, filters):
    system = on_sample("keyword", page_size=100)
    index, vocabulary = system.index, system.index.vocabulary
    phrase = tuple(vocabulary.analyze("neural networks"))
    papers = list(map(index.paper, range(len(index))))
    texts = [[vocabulary.analyze(t) for t in (p.title, p.abstract, *p.authors)] for p in papers]
    lengths = [sum(not vocabulary.is_stop[t] for text in own for t in text) for own in texts]

    scores = {}
    for paper, own, length in zip(papers, texts, lengths, strict=True):
        count = sum(pair == phrase for text in own for pair in pairwise(text))
        if count and paper.year >= filters.get("from", 0):
            norm = 0.25 + 0.75 * length * len(lengths) / sum(lengths)
            scores[paper.id] = count / (count + 1.2 * norm)

    page = build_page(system, {"q": '"neural networks"', **filters})
    assert page.total == len(scores) > 3
    assert list(map(scores.get, ids(page))) == pytest.approx(sorted(scores.values())[::-1])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("neural speech", {1, 2, 3}),
        ('"neural networks"', {1}),
        ("“neural networks” cells", {1}),
        ('"networks of neural"', {2}),
        ('"speech we train"', {1, 3}),  # No phrase runs from a title into its abstract.
        ("title:speech", {1}),
        ("Abstract:cells", {2}),
        ("title:(speech OR cells)", {1, 2}),
        ("title:cluster*", {3}),
        ("author:muller", {1, 2, 3}),
        ("author:do", {3}),
        ("author:forest", {4}),
        ('author:"Müller, Jana"', {2, 3}),
        ("neural AND speech", {1}),
        ("cells OR spectral", {2, 3}),
        ("neural NOT speech", {2}),
        ("neural AND NOT speech", {2}),
        ("NOT neural", {3, 4, 5}),
        ('neural NOT "no such phrase"', {1, 2}),
        ("neural speech OR survey", {1, 4}),
        ("(cells OR speech) AND deep", {1}),
        ("survey OR speech AND deep", {1, 4}),
        ("neural AND zzzz", set()),
        ("CELLS AND BRAIN", {2}),
        ("neural and speech", {1, 2, 3}),
        ("clus*", {3, 4}),
        ("k-means", {3}),
        ("to be or not to be", {4}),
        ("arXiv:1203.0002v2", {2}),
        ("speech) AND (", {1, 3}),
        ('"speech', {1, 3}),
        ("(" * 500 + "speech" + ")" * 500, {1, 3}),
        ("?!", set()),
    ],
)
def test_the_query_language(on_shelf, query, expected):
    assert set(found(on_shelf("keyword"), query)) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        'What is known (if anything) of "deep neural" nets, and/or of speech, but not cells?',
        "I would like papers about cells AND about speech in any kind of animal",
        "PAPERS ABOUT CELLS AND SPEECH BUT NOT DEEP ONES",
    ],
)
def test_a_pasted_sentence_is_searched_for_by_its_words(on_shelf, sentence):
    assert {1, 2, 3} <= set(found(on_shelf("keyword"), sentence))


PIECES = [
    *'()"*:- ',
    " AND ",
    " OR ",
    " NOT ",
    "title:",
    "author:",
    "neural",
    "the",
    "sp",
    "é",
    "$",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text())
def test_any_text_is_a_valid_query(on_shelf, on_sample, query):
    for system in (on_shelf("keyword"), on_shelf("keyword-newest"), on_sample("topics")):
        page = build_page(system, {"q": query})
        assert len(set(ids(page))) == len(page.hits) <= page.total


def test_a_phrase_that_matches_nothing_falls_back_and_says_so(on_shelf):
    html = parsed(on_shelf("keyword"), {"q": '"speech cells"'})
    assert "No paper has the phrase “speech cells”" in html.text_content()
    assert len(html.find_class("paper")) == 3


@pytest.mark.parametrize("kind", ["keyword", "keyword-newest"])
@pytest.mark.parametrize("filters", [{}, {"from": 2002}])
def test_a_phrase_that_falls_back_gives_what_its_words_give(on_shelf, kind, filters):
    system = on_shelf(kind)
    assert found(system, '"cells neural"', **filters) == found(system, "cells neural", **filters)
    assert found(system, '"cells neural"', **filters)[0] == 2


def test_a_phrase_that_falls_back_is_expanded_as_its_words_are(on_sample):
    quoted, plain = (
        build_page(on_sample("topics"), {"q": q}) for q in ('"networks neural"', "networks neural")
    )
    assert (quoted.hits, quoted.total) == (plain.hits, plain.total)
    assert [notice.kind for notice in quoted.notices] == ["phrase-relaxed"]


def test_an_unknown_word_is_named_with_a_link_to_its_correction(on_shelf):
    (message,) = parsed(on_shelf("keyword"), {"q": "deep nueral"}).find_class("search-message")
    assert "“nueral”" in message.text
    assert message.find("a").get("href") == "?q=deep+neural"


def test_filters(on_shelf):
    system = on_shelf("keyword")
    assert set(found(system, "neural speech", category="cs.LG")) == {1, 3}
    assert set(found(system, "neural speech", **{"from": 2002})) == {2, 3}
    assert found(system, "random forest", to=2030) == [5]  # An unknown year is in no range.
    assert found(system, "", category="cs.LG") == [3, 1]
    assert found(system, "neural", category="none") == []


def test_newest_requires_every_word_and_sorts_by_date(on_shelf):
    system = on_shelf("keyword-newest")
    assert found(system, "the neural networks") == [2, 1]
    assert found(system, "neural speech") == [1]
    assert found(system, "neural zzzz") == []
    assert found(system, "forest") == [5, 4]


@pytest.mark.parametrize("kind", ["keyword", "keyword-newest", "topics"])
def test_pages_continue_one_ranking(on_sample, kind):
    pages = [build_page(on_sample(kind, page_size=7), f"q=network&page={n}") for n in range(1, 31)]
    hits = [hit for page in pages for hit in page.hits]
    assert ids(build_page(on_sample(kind, page_size=100), "q=network")) == [
        h.paper for h in hits[:100]
    ]
    assert [hit.rank for hit in hits] == list(range(1, min(pages[0].total, 210) + 1))
    assert len({hit.paper for hit in hits}) == len(hits)
