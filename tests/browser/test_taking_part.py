from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import Error, expect

from studies.log.gaps import log_gaps
from studies.models import Answer, Draft, Event, SavedPaper
from studies.participant.entry import join_url
from studies.runs import flow, oversight, searching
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

KEPT = """[...Object.entries(localStorage), ...Object.entries(sessionStorage)]
    .filter(([key, value]) => !(key.startsWith("htmx") && value === location.pathname))"""
# Playwright's own interception misses the request that a page sends as it closes.
CUT_OFF = """const send = fetch;
window.fetch = (url, options) =>
    document.cookie.includes("cut=") && url.endsWith("/sync/")
        ? Promise.reject(new TypeError())
        : send(url, options);"""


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


def test_a_full_reading_list_says_so_and_takes_a_paper_once_there_is_room(
    page, short_study, monkeypatch
):
    monkeypatch.setattr(searching, "MAX_SAVED", 1)
    Participant(page).join(short_study).go_to("search").search("clustering")
    first, second = (page.locator(f"[data-rank='{rank}'] .save") for rank in (1, 2))
    full = page.get_by_text("Your reading list is full")

    first.click()
    second.click()
    expect(full).to_be_in_viewport()
    expect(second).to_have_attribute("aria-pressed", "false")

    first.click()
    second.click()
    expect(full).to_be_hidden()
    expect(page.locator("#search")).not_to_have_attribute("aria-busy", "true")
    assert SavedPaper.objects.get().paper == second.get_attribute("value")


def test_time_running_out_keeps_the_half_typed_answer(page, short_study, researcher):
    page.set_viewport_size({"width": 390, "height": 800})
    participant = Participant(page).join(short_study).go_to("answers")
    step = flow.step_at(participant.run)
    oversight.grant_time(step, researcher, 120)

    page.get_by_label("What is clustering?").fill("It groups simil")
    expect(page.get_by_role("timer")).to_have_text("7 min left")
    expect(page.get_by_role("link", name="notes and saved papers are below")).to_be_in_viewport()
    check_page(page)
    step.run.steps.filter(pk=step.pk).update(deadline=timezone.now() + timedelta(seconds=1))
    page.get_by_label("Name three clustering algorithms.").fill("k-me")

    expect(page.locator("[data-completion-code]")).to_be_visible()
    step.refresh_from_db()
    assert step.timed_out
    assert step.answers.get(item="what").text == "It groups simil"


def test_work_done_offline_outlasts_a_reload_and_the_deadline(page, short_study):
    def run_out_of_time_and_reconnect():
        page.goto("about:blank")
        run.steps.filter(position=flow.step_at(run).position).update(deadline=timezone.now())
        page.context.clear_cookies(name="cut")
        page.goto(f"/run/{run.pk}/")

    page.add_init_script(CUT_OFF)
    participant = Participant(page).join(short_study).go_to("search")
    participant.search("clustering")
    run, button = participant.run, page.locator("[data-rank='1'] .save")
    page.evaluate("document.cookie = 'cut=1; path=/'")
    button.click()
    page.get_by_label("Your notes").fill("Noted offline")
    page.reload()
    expect(button).to_have_attribute("aria-pressed", "true")
    expect(page.locator("[data-saved-count]")).to_have_text("1")
    paper = button.get_attribute("value")
    assert not SavedPaper.objects.exists()

    run_out_of_time_and_reconnect()
    expect(page.locator(".run-paper")).to_have_attribute("data-paper", paper)
    expect(page.get_by_text("Noted offline")).to_be_visible()
    assert Event.objects.filter(kind="save").count() == 1

    run.refresh_from_db()
    page.evaluate("document.cookie = 'cut=1; path=/'")
    page.get_by_label("What is clustering?").fill("Answered offline")
    run_out_of_time_and_reconnect()
    expect(page.locator("[data-completion-code]")).to_be_visible()
    page.wait_for_function(f"() => {KEPT}.length === 0")
    assert Answer.objects.get(item="what").text == "Answered offline"


@pytest.mark.parametrize("way_out", ["code", "next participant"])
def test_a_lab_computer_keeps_nothing_of_someone_who_leaves(page, short_study, way_out):
    link = join_url(short_study, lab=True)
    participant = Participant(page).join(short_study, link).go_to("search")
    participant.search("private")
    run, other_tab = participant.run, page.context.new_page()
    other_tab.goto(page.url)
    page.get_by_label("Your notes").fill("Private notes")
    expect(other_tab.get_by_label("Your notes")).to_have_value("Private notes")
    assert "q=private" in str(page.evaluate(KEPT))

    if way_out == "code":
        page.goto("/withdraw/")
        page.get_by_label("Your withdrawal code").fill(run.withdrawal_code)
        participant.press("Withdraw and erase my data")
        expect(other_tab.get_by_role("heading", name="You have withdrawn")).to_be_visible()
    else:
        page.goto(link)
        participant.press("Next participant")
        other_tab.wait_for_url("about:blank")
        assert Draft.objects.get().text == "Private notes"
    page.wait_for_function(f"() => {KEPT}.length === 0")
