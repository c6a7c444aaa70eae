import numpy as np
import pytest

from search.pages.build import build_page
from search.ranking.blend import Blend
from search.ranking.known_items import named_authors
from search.ranking.matching import Match
from search.ranking.recipe import Recipe
from search.state import SearchState, Tick
from tests.fixtures.systems import ids, parsed

pytestmark = pytest.mark.django_db  # The sample is trained through the database.

INTRODUCTION = "sample-clustering-01"


@pytest.fixture
def system(on_sample):
    return on_sample("topics")


def count(page, area):
    return sum(area in paper for paper in ids(page))


def topic_of(system, word):
    row = system.model.rows[system.index.vocabulary.term(word)]
    return int(system.model.word_topic[row].argmax())


def test_it_starts_with_every_topic(system):
    page = build_page(system, "")
    assert page.view == "start"
    assert sorted(page.topics) == list(range(system.model.n_topics))


def test_results_come_with_the_topics_that_organise_them(system):
    page = build_page(system, "q=clustering")
    assert count(page, "clustering") >= 9
    assert page.topics[0] == topic_of(system, "clustering")
    assert all(group.keywords for group in page.groups)
    assert page.groups[0].hits
    assert len({hit.paper for hit in page.shown}) == len(page.shown)


def test_every_title_and_id_finds_its_paper_first(system):
    for paper in map(system.index.paper, range(0, len(system.index), 9)):
        for query, reason in ((paper.title.upper(), "title"), (paper.id, "id")):
            first = build_page(system, {"q": query, "tick": "w:qubit"}).hits[0]
            assert (first.paper, first.reasons[0].kind) == (paper.id, reason)


def test_a_rare_word_finds_its_paper_first(system):
    assert ids(build_page(system, "q=pencil&tick=w:qubit"))[0] == INTRODUCTION


@pytest.mark.parametrize(
    "name",
    ["Joaquín Etxeberri", "Etxeberri, J.", "j. etxeberri", r"Joaqu\'{\i}n Etxeberri", "Etxeberri"],
)
def test_a_name_finds_its_papers_first_however_it_is_written(system, name):
    authors = system.index.authors
    own = {system.index.ids[doc] for doc in authors.papers[authors.by_key("etxeberri-joaquin")]}
    page = build_page(system, {"q": name})
    assert set(ids(page)) <= own
    assert page.namesakes[0].key == "etxeberri-joaquin"
    assert not page.notices


def test_a_subject_is_not_taken_for_a_name(on_shelf):
    index = on_shelf("keyword").index
    assert named_authors(index, "random forest") == []
    assert named_authors(index, "recorded forest") == []
    assert [index.authors.names[a] for a in named_authors(index, "Forest, R.")] == ["R. Forest"]


def test_each_kind_of_tick_steers_either_way(system):
    def wireless(*ticks):
        return count(build_page(system, SearchState("networks").ticked(*ticks)), "wireless")

    paper = system.index.paper(system.index.find_id("sample-wireless-networks-01"))
    wanted = [
        Tick("paper", paper.id),
        Tick("keyword", "wireless"),
        Tick("topic", str(topic_of(system, "wireless"))),
        Tick("author", system.index.authors.keys[system.index.authors.find(paper.authors[0])[0]]),
    ]
    for tick in wanted:
        assert wireless(tick) > wireless(tick._replace(more=False)), tick
        assert wireless(tick) >= wireless() >= wireless(tick._replace(more=False)), tick


def test_ticks_alone_are_a_search(system):
    page = build_page(system, f"tick=p:{INTRODUCTION}")
    assert count(page, "clustering") >= 8
    assert INTRODUCTION not in ids(page)


def test_ticked_abstracts_do_not_drown_a_ticked_keyword(system):
    papers = [Tick("paper", f"sample-clustering-0{n}") for n in range(1, 6)]
    page = build_page(system, SearchState().ticked(*papers, Tick("keyword", "qubit")))
    assert count(page, "quantum") >= 2
    assert count(page, "clustering") >= 2


def test_a_ticked_keyword_does_not_drown_a_ticked_paper(system):
    page = build_page(system, f"tick=p:{INTRODUCTION}&tick=w:quantum")
    assert count(page, "clustering") >= 2


def test_a_new_query_outweighs_old_ticks(system):
    papers = [Tick("paper", f"sample-clustering-0{n}") for n in range(1, 4)]
    assert "quantum" in ids(build_page(system, SearchState("qubit").ticked(*papers)))[0]


def test_the_paper_ticked_last_keeps_its_place(system):
    third = ids(build_page(system, "q=clustering"))[2]
    for sign in ("", "-"):
        after = ids(build_page(system, f"q=clustering&tick={sign}p:{third}&at=3"))
        assert (after.index(third), after.count(third), len(after)) == (2, 1, 10)


def test_operators_and_filters_hold_against_ticks(system):
    state = SearchState("networks NOT neural", year_from=2015).ticked(Tick("keyword", "neural"))
    papers = [
        system.index.paper(system.index.find_id(h.paper)) for h in build_page(system, state).shown
    ]
    assert papers
    assert all(p.year >= 2015 and "neural" not in (p.title + p.abstract).lower() for p in papers)


def test_reasons_are_the_parts_of_the_real_score(system):
    ticks = (
        Tick("paper", INTRODUCTION),
        Tick("paper", "sample-robotics-01"),
        Tick("keyword", "density"),
    )
    state = SearchState("clustering algorithms", ticks)
    blend = Blend(Match(system.index, state), system.model, ticks, Recipe())
    np.testing.assert_allclose(
        sum(blend.breakdown(blend.pool).values()), blend.pool_scores, atol=1e-5
    )

    page = build_page(system, state)
    assert ids(page) == [system.index.ids[doc] for doc in blend.top(10)]
    for hit in page.hits:
        reasons = {reason.kind: reason for reason in hit.reasons}
        terms = system.index.vector(system.index.find_id(hit.paper))[0]
        assert sum(reason.share for reason in hit.reasons) == pytest.approx(100, abs=3)
        assert all(system.index.vocabulary.term(word) in terms for word in reasons["words"].values)
        assert ("keyword" in reasons) == (system.index.vocabulary.term("density") in terms)
        if "clustering" in hit.paper:
            assert reasons["likeness"].values == (f"p:{INTRODUCTION}",)
    assert "Resembles “What Is Clustering?" in parsed(system, state).text_content()


def test_a_variant_cannot_be_undone_through_the_url(on_sample):
    variant = on_sample(
        "topics",
        explanations=False,
        feedback=["papers"],
        less_like_this=False,
        browsing=False,
        page_size=4,
    )
    page = build_page(variant, f"q=web&tick=w:qubit&tick=t:1&tick=-p:{INTRODUCTION}&view=map")
    assert page.hits == build_page(variant, "q=web").hits
    assert (page.view, page.feedback, len(page.hits), page.people) == ("results", (), 4, ())

    html = parsed(variant, "q=web")
    assert not html.find_class("why")
    assert {button.get("value")[:2] for button in html.find_class("mark")} == {"p:"}


@pytest.mark.parametrize("kind", ["topics", "topics-classic"])
def test_a_hidden_topic_appears_nowhere(on_sample, system, kind):
    topic = topic_of(system, "clustering")
    neighbour = system.model.related(topic)[0]
    addresses = ["q=clustering", f"view=paper&item={INTRODUCTION}", "q=clustering&view=people", ""]
    addresses += [f"view=topic&item={topic}", f"view=map&item={neighbour}", f"q=web&tick=t:{topic}"]
    addresses.append(
        f"view=author&item={system.index.authors.keys[system.model.top_authors[topic, 0]]}"
    )

    def mentions(system):
        pages = [parsed(system, address) for address in addresses]
        links = [link for html in pages for link in html.xpath("//@href | //@data-topic")]
        return [link for link in links if link == str(topic) or link.endswith(f"item={topic}")]

    assert mentions(on_sample(kind))
    assert not mentions(on_sample(kind, hidden={topic}))
