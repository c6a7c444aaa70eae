import json
import re

import pytest
from django.utils import translation

from search.pages import build
from search.pages.build import build_page
from search.pages.page import Page
from search.state import MAX_QUERY_LENGTH, MAX_TICKS
from search.systems.settings import BUILT_IN_KINDS
from search.systems.warm import warm
from tests.fixtures.systems import parsed, rendered

pytestmark = pytest.mark.django_db  # The sample is trained through the database.

TICKS = "tick=p:sample-clustering-01&tick=-w:graph&tick=t:3&tick=a:etxeberri-joaquin"
ADDRESSES = [
    "",
    "q=clustring+data&page=2",
    f"q=clustering&{TICKS}&go=1",
    "q=Etxeberri&from=2010&category=Clustering",
    "q=zzzz&page=900",
    "tick=-w:graph",
    "q=web&view=paper&item=sample-clustering-01",
    "view=paper&item=nothing&tick=p:nothing&tick=t:999&tick=a:nobody",
    "view=author&item=etxeberri-joaquin",
    "view=topic&item=3",
    "view=map&item=3",
    "view=overview",
    "view=areas",
    f"view=people&{TICKS}",
    "view=people&q=zzzz",
    "view=people",
    "view=saved",
]


@pytest.mark.parametrize("kind", BUILT_IN_KINDS)
def test_every_page_replays_from_its_log_without_searching(on_sample, kind, monkeypatch):
    system = on_sample(kind)
    warm(system)
    pages = [build_page(system, address) for address in ADDRESSES]
    served = [rendered(system, page) for page in pages]
    logged = [json.dumps(page.to_json(), allow_nan=False) for page in pages]

    monkeypatch.delattr(build, "_view")
    for page, html, entry in zip(pages, served, logged, strict=True):
        assert rendered(system, Page.from_json(json.loads(entry))) == html
        assert sorted(re.findall('data-paper="(.*?)"', html)) == sorted(h.paper for h in page.shown)


@pytest.mark.parametrize("kind", BUILT_IN_KINDS)
def test_no_page_names_its_system_or_leaves_its_address(on_sample, kind):
    for address in ADDRESSES:
        html = parsed(on_sample(kind), address)
        names = html.xpath("//@class | //@id | //@name | //@data-view | //@data-region | //@href")
        assert not re.search("topics|keyword|classic|newest|bm25", " ".join(names), re.IGNORECASE)
        assert all(link.startswith(("?", "#")) for link in html.xpath("//@href"))


def test_markup_in_papers_queries_and_ids_stays_text(on_shelf):
    system, frame = on_shelf("keyword"), {"saved": ["p5 & co"], "save_url": "/save"}
    query = '"><script>alert(1)</script> markup'
    for params in (
        {"q": query, "category": "<i>"},
        {"view": "paper", "item": "p5 & co"},
        "view=saved",
    ):
        html = parsed(system, params, **frame)
        assert not html.xpath("//script | //img | //i | //@onerror | //@style")
        assert '<script>alert("title")</script>' in html.text_content()
        assert html.xpath("//@data-paper")[0] == "p5 & co"


def test_a_link_to_a_paper_and_back_keeps_the_place(on_sample):
    system = on_sample("keyword")
    link = parsed(system, "q=network&page=2").xpath("//li[@data-rank='11']/h3/a/@href")[0]
    assert parsed(system, link).xpath("//a[text()='Results']/@href") == ["?q=network&page=2"]


def test_the_sample_is_called_fictional(on_sample):
    system = on_sample("topics")
    assert "fictional, model-written" in parsed(system, "", is_sample=True).text_content()
    assert "fictional" not in parsed(system, "").text_content()


def test_input_past_the_limits_is_refused_with_the_reason(on_sample):
    system = on_sample("topics")
    assert "too long" in parsed(system, {"q": "x" * (MAX_QUERY_LENGTH + 1)}).text_content()
    page = build_page(
        system, {"tick": [f"p:{system.index.ids[doc]}" for doc in range(MAX_TICKS + 1)]}
    )
    assert (len(page.feedback), page.notices[0].kind) == (MAX_TICKS, "too-many-ticks")


def test_each_page_is_in_the_language_of_its_own_request(on_sample, translate):
    translate("nl", "Why:", "Waarom:")
    system = on_sample("topics")
    page = build_page(system, "q=clustering")

    for language, word in [("en", "Why:"), ("nl", "Waarom:"), ("en", "Why:")]:
        with translation.override(language):
            assert f"<b>{word}</b>" in rendered(system, page)
