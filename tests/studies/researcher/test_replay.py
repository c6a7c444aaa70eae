from datetime import timedelta

import pytest
from django.utils import timezone
from lxml import html

from search.pages.build import build_page
from search.topic_models.records import rename_topic
from studies.models import Event
from studies.researcher import timeline
from studies.researcher.screen import screen_at
from studies.runs import searching
from studies.systems import system_of
from tests.fixtures.studies import advance, start_run, template

REPLAY = "/studies/example/participants/P001/replay/"


@pytest.fixture
def step(make_study):
    topics = [{"id": name, "search": "topics", "explanation": "Search."} for name in "ab"]
    return advance(start_run(make_study(systems=topics)), "search")


def serve(step, query):
    page = build_page(system_of(step.run.version, step.system), query)
    searching.log_page(step, page, timezone.now())
    return page, step.events.filter(kind="page").last()


def window_in(response):
    return html.fromstring(html.fromstring(response.text).xpath("//iframe/@srcdoc")[0])


def papers_in(response):
    return window_in(response).xpath("//*[@data-rank > 0]/@data-paper")


def test_the_timeline_says_what_happened(step):
    page, _ = serve(step, "q=clustering")
    paper = page.hits[0].paper
    title = timeline.paper_title(step, paper)
    for query in ["", "&page=2", "&tick=-w:graph", "", f"&view=paper&item={paper}", "&view=map"]:
        serve(step, f"q=clustering{query}")
    searching.set_saved(step, paper, True, timezone.now())

    last_step, moments = timeline.timeline(step.run)[-1]
    assert last_step == step
    assert [moment.caption for moment in moments] == [
        "Started",
        "Searched for “clustering”",
        "Loaded the same page again",
        "Went to page 2",
        "Less like the keyword “graph”",
        "Unticked the keyword “graph”",
        f"Opened the paper “{title}”",
        "Opened the map of topics",
        f"Saved “{title}”",
    ]


def test_replay_shows_what_was_logged_and_never_searches(step, sample_model, researcher_client):
    page, event = serve(step, "q=clustering")
    event.data["hits"].reverse()
    event.save()
    rename_topic(sample_model, page.topics[0], "Renamed since")

    response = researcher_client.get(f"{REPLAY}?at={event.pk}")
    assert papers_in(response) == [hit.paper for hit in reversed(page.hits)]
    assert "Renamed since" not in response.text


def test_saved_and_unfolded_papers_are_those_of_the_moment(step):
    page, served = serve(step, "q=clustering")
    first, second = (hit.paper for hit in page.hits[:2])
    later = timezone.now() + timedelta(seconds=10)
    for paper, saved in [(first, True), (second, True), (first, False)]:
        searching.set_saved(step, paper, saved, later)
    on_page = {"page": served.page, "paper": second, "rank": 2}
    unfolded = step.events.create(kind="unfold", at=served.at + 1, **on_page)
    for milliseconds in (500, 700):
        step.events.create(kind="view", at=served.at + 2, value=milliseconds, **on_page)

    screens = [screen_at(e) for e in (served, unfolded, *step.events.filter(kind="unsave"))]
    assert [(s.saved, s.unfolded) for s in screens] == [
        ([], []),
        ([], [second]),
        ([second], [second]),
    ]
    assert [(row["rank"], row["seen"]) for row in screens[0].attention] == [(2, 1200)]


def test_a_questionnaire_is_replayed_with_its_answers(step, researcher_client):
    page = html.fromstring(researcher_client.get(f"{REPLAY}?step=1").text)
    items = template().questionnaire("familiarity").items
    assert page.xpath("//fieldset[@disabled]//input[@checked]/@value") == ["2"] * len(items)


def test_another_run_s_moment_is_not_found(step, researcher_client):
    other = advance(start_run(step.run.study), "search")
    for at in (Event.objects.filter(step=other).get().pk, "x", "9" * 30):
        assert researcher_client.get(f"{REPLAY}?at={at}").status_code == 404


def test_every_view_of_a_system_is_replayed(step, sample_model, researcher_client):
    author = sample_model.index.open().authors.keys[0]
    views = ["overview", "map&item=1", "people", "saved", "topic&item=2"]
    for view in [*views, f"author&item={author}"]:
        page, event = serve(step, f"q=clustering&view={view}")
        replayed = window_in(researcher_client.get(f"{REPLAY}?at={event.pk}"))
        assert replayed.get_element_by_id("search").get("data-view") == page.view

    *_, topic, person = timeline.timeline(step.run)[-1][1]
    assert topic.caption == f"Opened the topic “{sample_model.labels()[2]}”"
    assert person.caption == f"Opened the author “{sample_model.index.open().authors.names[0]}”"


def test_the_window_and_its_place_are_those_of_the_moment(step, researcher_client):
    _, served = serve(step, "q=clustering")
    reports = [("enter", 390, "390x700"), ("scroll", 60, ""), ("resize", 700, "700x390")]
    events = [
        step.events.create(kind=kind, value=value, text=text, at=served.at + 1000 * n, page="p")
        for n, (kind, value, text) in enumerate(reports, start=1)
    ]
    screens = [screen_at(event) for event in (served, *events[1:])]
    assert [(screen.window, screen.scrolled) for screen in screens] == [
        ((390, 700), 0),
        ((390, 700), 60),
        ((700, 390), 60),
    ]
    assert (
        step.run.withdrawal_code[:4] + "-"
        not in researcher_client.get(f"{REPLAY}?at={served.pk}").text
    )
