from datetime import timedelta

import pytest
from django.utils import timezone

from search.pages.build import build_page
from search.pages.page import Page
from search.state import SearchState, Tick
from studies.log import limits
from studies.log.batches import Batch, receive
from studies.log.gaps import Gaps, log_gaps
from studies.models import Event
from studies.models.event import milliseconds
from studies.runs import flow, searching
from studies.systems import system_of
from tests.fixtures.studies import advance, start_run, template

NOW = timezone.now()


@pytest.fixture
def step(make_study):
    systems = [{"id": name, "search": "topics"} for name in ("a", "b")]
    study = make_study(systems=systems, steps={"each": [{"kind": "search"}]}, primary=["queries"])
    return advance(start_run(study), "search", now=NOW)


def visit(step, state):
    page = build_page(system_of(step.run.version, step.system), state)
    searching.log_page(step, page, NOW)
    return page


def logged(step, *kinds):
    return list(step.events.filter(kind__in=kinds).order_by("pk").values_list("kind", "text"))


def send(step, numbers, *, last="scroll", stream="tab", now=NOW):
    events = [{"number": number, "kind": "scroll", "time": 0} for number in numbers]
    events[-1]["kind"] = last
    receive(step.run, Batch(position=step.position, stream=stream, sent=0, events=events), now)


def gaps(step):
    return log_gaps([step.run])[step.run.pk]


def test_a_page_is_logged_as_served_with_its_ranks_and_model(step, sample_model):
    page = visit(step, "q=clustering")
    event = step.events.get(kind="page")
    assert Page.from_json(event.data) == page
    assert [hit.rank for hit in page.hits] == list(range(1, 11))
    assert event.value == sample_model.pk


def test_a_reload_paging_or_going_back_is_no_new_query(step):
    for state in ("q=clustering", "q=clustering", "q=clustering&page=2", "q=web", "q=clustering"):
        visit(step, state)
    assert logged(step, "query") == [("query", "clustering"), ("query", "web")]
    assert len(logged(step, "page")) == 5


def test_ticks_and_what_is_opened_are_logged(step):
    start = SearchState(query="clustering")
    paper = visit(step, start).hits[0].paper
    ticked = start.ticked(Tick("paper", paper))
    for state in (
        ticked,
        ticked,
        ticked.but(view="paper", item=paper),
        start,
        start.but(view="map"),
    ):
        visit(step, state)

    assert logged(step, "tick", "untick", "feedback", "open_paper", "browse") == [
        ("tick", f"p:{paper}"),
        ("feedback", f"p:{paper}"),
        ("open_paper", paper),
        ("untick", f"p:{paper}"),
        ("browse", "map"),
    ]


def test_an_opened_author_is_logged(step):
    author = system_of(step.run.version, step.system).index.authors.keys[0]
    visit(step, SearchState(view="author", item=author))
    assert logged(step, "open_author") == [("open_author", author)]


def test_an_outside_services_failure_is_logged(step):
    page = Page(view="results", state=SearchState(query="web"), failure="It timed out.")
    searching.log_page(step, page, NOW)
    assert logged(step, "search_error") == [("search_error", "It timed out.")]


def test_saving_twice_saves_once(step):
    paper = visit(step, "q=clustering").hits[0].paper
    for saved in (True, True, False, False, True):
        searching.set_saved(step, paper, saved, NOW)
    assert [kind for kind, _ in logged(step, "save", "unsave")] == ["save", "unsave", "save"]
    assert searching.saved_papers(step) == [paper]


def test_nothing_is_served_once_the_step_is_over(step):
    flow.finish_step(step.run, step.position, NOW, {})
    with pytest.raises(searching.StepOverError):
        visit(step, "q=clustering")


def test_resending_is_harmless_and_a_gap_shows_until_it_is_filled(step):
    for numbers in ([1, 2], [1, 2], [2, 2, 3]):
        send(step, numbers)
    send(step, [6], last="leave")
    flow.finish_step(step.run, step.position, NOW, {})
    assert gaps(step) == Gaps(missing=2)
    assert str(gaps(step)) == "2 events missing"

    send(step, [3, 4, 5])
    numbers = step.events.filter(stream="tab").values_list("number", flat=True)
    assert sorted(numbers) == [1, 2, 3, 4, 5, 6]
    assert not gaps(step)


def test_a_lost_ending_or_a_silent_browser_is_a_gap(step):
    send(step, [1, 2])
    assert not gaps(step)
    advance(step.run)
    assert gaps(step) == Gaps(unsealed=1, silent=1)


def test_a_wrong_clock_in_the_browser_does_not_move_events(step):
    event = {"number": 1, "kind": "focus", "time": 1_000}
    later = NOW + timedelta(minutes=1)
    receive(step.run, Batch(position=step.position, stream="s", sent=6_000, events=[event]), later)
    assert step.events.get(kind="focus").at == milliseconds(later) - 5_000


def test_the_rate_is_limited_for_each_run(step, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENTS_A_MINUTE", 10)
    send(step, range(1, 11))
    with pytest.raises(limits.TooFastError):
        send(step, [11])

    send(advance(start_run(step.run.study), "search"), [1])
    send(step, [11], now=NOW + timedelta(minutes=1))
    assert Event.objects.filter(kind="scroll").count() == 12


def test_a_full_log_drops_events_and_says_so(step, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENTS_A_RUN", 3)
    send(step, [1, 2, 3])
    send(step, [4, 5])
    assert gaps(step) == Gaps(missing=2)


def test_the_reference_describes_every_kind_of_event_and_every_field(settings):
    events = (settings.CHECKOUT / "docs/reference/events.md").read_text()
    assert [kind for kind in Event.Kind.values if f"`{kind}`" not in events] == []

    reference = (settings.CHECKOUT / "docs/reference/definition.md").read_text()
    schema = template().model_json_schema()
    fields = {name for part in (schema, *schema["$defs"].values()) for name in part["properties"]}
    assert [name for name in sorted(fields) if f"`{name}`" not in reference] == []
