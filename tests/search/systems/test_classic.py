import math

import numpy as np
import pytest

from search.pages.build import build_page
from tests.fixtures.systems import ids

pytestmark = pytest.mark.django_db  # The sample is trained through the database.


def likeliest(system, text):
    """Section 5.3.2, word by word."""
    model = system.model
    rows = [model.rows[term] for term in system.index.vocabulary.analyze(text) if term >= 0]
    likelihoods = [
        sum(math.log(model.word_topic[row, topic]) for row in rows if row >= 0)
        for topic in range(model.n_topics)
    ]
    return tuple(sorted(range(model.n_topics), key=lambda topic: -likelihoods[topic]))


def test_the_first_round_ranks_topics_by_the_querys_likelihood(on_sample):
    system = on_sample("topics-classic")
    page = build_page(system, "q=world+wide+web&groups=7&words=4")
    assert page.topics == likeliest(system, "world wide web")[:7]
    assert [hit.rank for hit in page.shown] == list(range(1, 15))

    model, index = system.model, system.index
    for group in page.groups:
        terms = model.terms[np.argsort(-model.word_topic[:, group.topic], kind="stable")[:4]]
        assert list(map(index.vocabulary.known_term, group.keywords)) == list(terms)
        docs = np.argsort(-model.doc_topic[:, group.topic], kind="stable")[:2]
        assert [hit.paper for hit in group.hits] == [index.ids[doc] for doc in docs]


def test_later_rounds_use_the_ticks_and_not_the_query(on_sample):
    system = on_sample("topics-classic")
    paper = system.index.paper(system.index.find_id("sample-clustering-01"))
    ticked = f"q=web&groups=20&tick=p:{paper.id}&tick=w:qubit"

    assert build_page(system, ticked).topics == likeliest(system, "web")
    next_round = build_page(system, f"{ticked}&go=1")
    assert next_round.topics == likeliest(system, f"qubit {paper.title} {paper.abstract}")
    assert len(next_round.feedback) == 2


def test_more_words_and_papers_come_on_request(on_sample):
    system = on_sample("topics-classic")
    first, second, *_ = build_page(system, "q=web").groups
    more = build_page(system, f"q=web&more=w{first.topic}&more=p{second.topic}").groups
    assert (more[0].keywords[:6], len(more[0].keywords), more[0].hits) == (
        first.keywords,
        16,
        first.hits,
    )
    assert (more[1].hits[:2], len(more[1].hits)) == (second.hits, 7)


def test_a_query_that_the_model_cannot_use_shows_no_topics_and_says_why(on_sample):
    page = build_page(on_sample("topics-classic"), "q=pencil+zzzz")
    assert not page.groups
    assert [(n.kind, n.text) for n in page.notices] == [
        ("unknown-word", "zzzz"),
        ("unused-word", "pencil"),
    ]


def author_with(system, n_papers):
    authors = system.index.authors
    author = authors.papers.sizes().tolist().index(n_papers)
    return f"view=author&item={authors.keys[author]}", authors.papers[author]


def test_an_author_of_six_papers_shows_them_all(on_sample):
    system = on_sample("topics-classic")
    page = build_page(system, author_with(system, 6)[0])
    assert (len(page.hits), page.groups) == (6, ())


def test_an_author_of_more_shows_two_from_each_of_three_topics_and_the_rest_on_request(on_sample):
    system = on_sample("topics-classic")
    address, docs = author_with(system, 12)
    mixtures = system.model.doc_topic[docs]

    page = build_page(system, address)
    assert page.topics == tuple(np.argsort(-mixtures.sum(axis=0))[:3])
    assert [len(group.hits) for group in page.groups] == [2, 2, 2]
    assert page.shown[0].paper == system.index.ids[docs[mixtures[:, page.topics[0]].argmax()]]
    assert not ids(page)

    everything = build_page(system, f"{address}&more=all").shown
    assert sorted(hit.paper for hit in everything) == sorted(system.index.ids[doc] for doc in docs)
