from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import Error, expect

from studies.log.gaps import log_gaps
from studies.models import Answer, Event
from studies.runs import flow, oversight
from tests.fixtures.browser import check_page
from tests.fixtures.participants import Participant
from tests.fixtures.studies import template

TASK_ONLY = {"each": [{"kind": "search", "minutes": 15}, {"kind": "answers", "minutes": 5}]}
PENDING = """() => Object.keys(localStorage)
    .filter((key) => key.includes(":event:"))
    .map((key) => JSON.parse(localStorage[key]))
    .map(({ stream, event }) => [stream, event.number, event.kind])"""
PASTE = """(field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "a private sentence");
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


@pytest.fixture
def short_study(make_study):
    tasks = template().as_data()["tasks"][:1]
    return make_study(design="between", tasks=tasks, steps=TASK_ONLY, primary=["grade"])


def test_a_participant_goes_from_consent_to_the_end(page, study):
    checked = set()

    def check_each_kind_once(page):
        step = flow.step_at(participant.run) if "/run/" in page.url else None
        kind = (step.kind, flow.is_waiting(step)) if step else page.url
        if kind not in checked:
            checked.add(kind)
            check_page(page)

    participant = Participant(page, on_page=check_each_kind_once)
    run = participant.join(study).go_to_end()

    assert (run.status, run.agreed_to_sharing) == ("completed", True)
    answers = Answer.objects.filter(step__run=run)
    assert set(answers.filter(step__questionnaire="sus").values_list("number", flat=True)) == {4}
    assert answers.get(item="what").text == Participant.answer_to("What is clustering?")
    for step in run.steps.filter(kind="search"):
        assert (step.notes, step.saved_papers.count()) == (Participant.NOTES, 1)
        kinds = set(step.events.values_list("kind", flat=True))
        assert kinds >= {"page", "query", "view", "unfold", "save", "type", "leave"}
        served = set(step.events.filter(kind="page").values_list("page", flat=True))
        assert set(step.events.filter(kind="view").values_list("page", flat=True)) <= served
    assert str(log_gaps([run])[run.pk]) == "complete"


def test_going_offline_reloading_and_a_second_tab_lose_and_repeat_nothing(page, short_study):
    participant = Participant(page).join(short_study).go_to("search")
    participant.search("clustering")
    step, url = flow.step_at(participant.run), page.url
    notes = page.get_by_label("Your notes")

    page.context.set_offline(True)
    notes.fill("Typed offline")
    notes.evaluate(PASTE)
    page.locator("[data-rank='1'] [data-unfold] summary").first.click()
    page.wait_for_timeout(400)  # Long enough to be a hover.
    page.mouse.move(0, 0)
    page.mouse.wheel(0, 600)
    page.wait_for_timeout(1000)  # Long enough for scrolling to have paused.
    expect(page.get_by_text("The server is out of reach")).to_be_visible()
    waiting = {tuple(entry) for entry in page.evaluate(PENDING)}
    assert {"paste", "unfold", "hover", "scroll"} <= {kind for _, _, kind in waiting}
    assert not step.drafts.exists()

    def lose_the_acknowledgement(route):
        route.fetch()
        route.abort()

    with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
        page.reload()
    page.context.route("**/sync/", lambda route: route.abort())
    page.context.set_offline(False)
    page.goto(url)
    expect(notes).to_have_value("Typed offline")

    page.context.unroute("**/sync/")
    page.context.route("**/sync/", lose_the_acknowledgement, times=2)
    second = page.context.new_page()
    second.goto(url)
    expect(second.get_by_label("Your notes")).to_have_value("Typed offline")
    second.get_by_label("Your notes").fill("Typed offline, then in a second tab")
    expect(notes).to_have_value("Typed offline, then in a second tab")
    assert flow.step_at(participant.run).deadline == step.deadline

    participant.end_search()
    expect(second.get_by_role("heading", name="Your saved papers")).to_be_visible()
    second.close(run_before_unload=True)
    run = participant.go_to_end()

    step.refresh_from_db()
    assert (step.notes, step.drafts.count()) == ("Typed offline, then in a second tab", 1)
    arrived = list(step.events.exclude(stream="").values_list("stream", "number", "kind"))
    assert waiting <= set(arrived)
    kinds = [kind for _, _, kind in arrived]
    assert [kinds.count(kind) for kind in ("enter", "leave", "paste", "unfold")] == [3, 3, 1, 1]
    assert step.events.filter(kind="query").count() == 1
    assert step.events.get(kind="paste").value == len("a private sentence")
    assert "private" not in str(list(Event.objects.values()))
    assert str(log_gaps([run])[run.pk]) == "complete"


def test_time_running_out_keeps_the_half_typed_answer(page, short_study, researcher):
    page.set_viewport_size({"width": 390, "height": 800})
    participant = Participant(page).join(short_study).go_to("answers")
    step = flow.step_at(participant.run)
    oversight.grant_time(step, researcher, 120)

    page.get_by_label("What is clustering?").fill("It groups simil")
    expect(page.get_by_role("timer")).to_have_text("7 min left")
    check_page(page)
    step.run.steps.filter(pk=step.pk).update(deadline=timezone.now() + timedelta(seconds=1))
    page.get_by_label("Name three clustering algorithms.").fill("k-me")

    expect(page.locator("[data-completion-code]")).to_be_visible()
    step.refresh_from_db()
    assert step.timed_out
    assert step.answers.get(item="what").text == "It groups simil"
