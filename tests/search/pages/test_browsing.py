import copy
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import entropy

from search.pages import authors as author_pages
from search.pages.build import build_page
from search.pages.topic_map import layout
from tests.fixtures.systems import ids, parsed

pytestmark = pytest.mark.django_db  # The sample is trained through the database.

AUTHOR = "etxeberri-joaquin"
PAPERS = [
    f"sample-{name}-0{n}" for name in ("robotics", "clustering", "databases") for n in range(1, 6)
]


def area(paper):
    return paper.rpartition("-")[0]


def with_arrays(system, **arrays):
    model = copy.copy(system.model)
    vars(model).update(arrays)
    return replace(system, model=model)


def test_a_papers_page_lists_similar_papers_unless_switched_off(on_sample):
    for kind in ("topics", "keyword"):
        pages = [ids(build_page(on_sample(kind), f"view=paper&item={paper}")) for paper in PAPERS]
        assert all(len(set(page)) == 7 for page in pages)
        # By chance, one in twenty would be from the same area.
        assert np.mean([area(p) == area(first) for first, *similar in pages for p in similar]) > 0.6

    address = f"view=paper&item={PAPERS[0]}"
    assert len(build_page(on_sample("topics", similar_papers=False), address).hits) == 1


def test_a_baselines_similar_papers_owe_nothing_to_the_model(on_sample):
    system, address = on_sample("keyword"), "view=paper&item=sample-clustering-01"
    assert build_page(system, address) == build_page(replace(system, model=None), address)


def test_an_authors_page_groups_each_paper_once(on_sample):
    system = on_sample("topics")
    groups = build_page(system, f"view=author&item={AUTHOR}").groups
    page = build_page(
        system, {"view": "author", "item": AUTHOR, "more": [f"p{g.topic}" for g in groups]}
    )
    assert len(groups) > 1
    assert len({hit.paper for hit in page.shown}) == len(page.shown) == page.total == 16


def test_people_who_share_an_initial_are_offered_but_never_merged(on_shelf):
    system = on_shelf("keyword")
    initial, jan = (
        build_page(system, f"view=author&item=muller-{given}") for given in ("j", "jan")
    )
    assert (ids(initial), ids(jan)) == (["1203.0002"], ["cs/0101001"])
    assert {person.key for person in initial.namesakes} == {"muller-jan", "muller-jana"}
    assert [person.key for person in jan.namesakes] == ["muller-j"]


def test_similar_authors_are_the_nearest_by_symmetric_kl_divergence(on_sample, monkeypatch):
    system = on_sample("topics")
    authors, interests = system.index.authors, system.model.author_topic
    own = interests[authors.by_key(AUTHOR)]
    divergences = [entropy(own, other) + entropy(other, own) for other in interests]
    nearest = [authors.keys[author] for author in np.argsort(divergences)[1:7]]

    for limit in (len(authors), 0):
        monkeypatch.setattr(author_pages, "_COMPARED_IN_FULL", limit)
        assert [p.key for p in build_page(system, f"view=author&item={AUTHOR}").people] == nearest


def test_who_works_on_this_follows_the_query_the_ticks_and_the_models_authors(on_sample):
    system = on_sample("topics")
    index = system.index

    def share_working_on(wanted, address):
        people = build_page(system, f"{address}&view=people").people[:3]
        papers = [index.authors.papers[index.authors.by_key(person.key)] for person in people]
        return np.mean([any(area(index.ids[doc]) == wanted for doc in docs) for docs in papers])

    assert share_working_on("sample-quantum-computing", "q=qubit") == 1
    assert np.mean([share_working_on(area(paper), f"tick=p:{paper}") for paper in PAPERS]) > 0.8

    leader = build_page(system, "q=qubit&view=people").people[0].key
    interests = system.model.author_topic.copy()
    interests[index.authors.by_key(leader)] = 1e-9
    changed = with_arrays(system, author_topic=interests)
    assert build_page(changed, "q=qubit&view=people").people[0].key != leader


def test_the_map_keeps_linked_topics_together_and_names_every_one(on_sample):
    cliques = np.arange(20) % 4
    system = with_arrays(
        on_sample("topics"), links=np.where(cliques[:, None] == cliques, 0.5, -0.1)
    )
    places, edges = layout(system.model)

    def distance(same):
        pairs = [
            (a, b) for a, b in combinations(range(20), 2) if (cliques[a] == cliques[b]) == same
        ]
        return np.mean([np.linalg.norm(np.subtract(places[a], places[b])) for a, b in pairs])

    assert distance(same=True) < distance(same=False) / 2
    assert all(cliques[one] == cliques[other] for one, other in edges)
    assert set(build_page(system, "view=map&item=1").groups[0].related) == {5, 9, 13, 17}
    assert len(parsed(system, "view=map").xpath("//svg/a/text")) == 20


def test_areas_open_into_their_own_sub_topics(on_sample):
    super_sub = np.where(np.arange(20) % 2 == np.arange(2)[:, None], 0.09, 0.01)
    system = with_arrays(on_sample("topics"), super_sub=super_sub, doc_super=np.array([[0.4, 0.6]]))

    closed, opened = build_page(system, "view=areas"), build_page(system, "view=areas&item=0")
    assert ([each.area for each in closed.areas], closed.groups) == ([1, 0], ())
    assert sorted(opened.topics) == list(range(0, 20, 2))
    assert "Areas" not in parsed(on_sample("topics"), "").text_content()
