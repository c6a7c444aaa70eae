import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from search.topic_models.settings import TrainingSettings
from search.topic_models.training import train
from studies.runs import flow
from tests.fixtures.browser import check_page, sign_in
from tests.fixtures.participants import Participant

RESULTS = "[data-region=results] .paper"


@pytest.fixture
def open_search(page, researcher, sample):
    def go(kind, address=""):
        page.goto(reverse("search", args=[sample.pk, kind]) + address)
        page.evaluate("window.neverReloaded = true")

    sign_in(page, researcher)
    return go


def search_for(page, query):
    page.get_by_role("searchbox").fill(query)
    with page.expect_response(re.compile(r"\?q=")):
        page.get_by_role("searchbox").press("Enter")
    expect(page.locator("[data-heading]")).to_be_focused()


def tab_to(page, control):
    """Reach a control by the Tab key alone, and press it."""
    expect(control).to_be_visible()
    for _ in range(200):
        if control.evaluate("element => element === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError("the keyboard never reached the control")


def test_a_tick_updates_the_results_in_place(page, open_search):
    open_search("topics")
    check_page(page)
    search_for(page, "networks")

    row = page.locator(RESULTS).nth(6)
    paper, more = row.get_attribute("data-paper"), row.get_by_role("button", name="More like this")
    row.get_by_text("Abstract", exact=True).click()
    more.focus()
    top = more.bounding_box()["y"]
    page.keyboard.press("Enter")

    expect(more).to_have_attribute("aria-pressed", "true")
    expect(more).to_be_focused()
    expect(row).to_have_attribute("data-paper", paper)
    expect(row.locator("details")).to_have_attribute("open", "")
    assert more.bounding_box()["y"] == pytest.approx(top, abs=2)
    expect(page.locator(".arrival").first).to_have_text("New")
    expect(page.locator(".chip")).to_be_in_viewport()
    check_page(page)

    page.locator(".chip").press("Enter")
    expect(page.locator(".chip")).to_have_count(0)
    expect(page.locator(".tray")).to_be_focused()
    page.go_back()
    expect(page.locator(".chip")).to_have_count(1)
    assert page.evaluate("window.neverReloaded")


def test_quick_ticks_all_count_and_the_trail_leads_back(page, open_search):
    open_search("topics", "?q=clustering")
    page.evaluate("[...document.querySelectorAll('.word .more')].slice(0, 3).map(b => b.click())")
    expect(page.locator(".chip")).to_have_count(3)

    page.reload()
    page.locator(".search .trail summary").click()
    expect(page.locator(".search .trail a")).to_have_count(4)
    page.locator(".search .trail a").nth(1).click()
    expect(page.locator(".chip")).to_have_count(1)


def test_a_failed_update_says_so_and_loses_nothing(page, open_search):
    open_search("topics", "?q=clustering")
    page.context.set_offline(True)
    page.locator(".word .more").first.click()
    expect(page.get_by_role("alert")).to_contain_text("did not go through")

    page.context.set_offline(False)
    page.locator(".word .more").first.click()
    expect(page.locator(".chip")).to_have_count(1)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_thesiss_engine_goes_on_with_ticks_from_an_authors_page(page, open_search):
    open_search("topics-classic")
    page.get_by_label("Topics", exact=True).fill("3")
    search_for(page, "world wide web")
    expect(page.locator(".round")).to_have_count(3)
    page.get_by_role("link", name="More papers").first.click()
    expect(page.locator(".round").first.locator(".paper")).to_have_count(7)
    page.locator(".word .more").first.click()
    expect(page.locator(".chip")).to_have_count(1)
    check_page(page)

    page.locator(".byline a").first.click()
    expect(page.locator("#search")).to_have_attribute("data-view", "author")
    page.get_by_role("button", name="Tick:").first.click()
    expect(page.locator(".chip")).to_have_count(2)
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("[data-heading]")).to_contain_text("best fit your ticks")
    expect(page.locator(".round")).to_have_count(3)


def test_on_a_phone_one_filters_pages_saves_and_exports(page, open_search):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    open_search("keyword")
    page.get_by_text("Filters").click()
    page.get_by_label("From year").fill("2010")
    search_for(page, "network* NOT title:quantum")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(RESULTS).first).to_have_attribute("data-rank", "11")
    expect(page.get_by_label("From year")).to_have_value("2010")
    check_page(page)

    title = page.locator(f"{RESULTS} h3").first.inner_text()
    page.get_by_role("link", name=title).click()
    page.locator("article").get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Reading list 1").click()
    expect(page.locator(".paper h3")).to_have_text([title])
    with page.expect_download() as download:
        page.get_by_role("button", name="RIS", exact=True).click()
    assert title in download.value.path().read_text()


def test_it_works_without_a_script(browser, page, open_search):
    open_search("topics", "?q=clustering")
    with browser.new_context(java_script_enabled=False) as context:
        context.add_cookies(page.context.cookies())
        plain = context.new_page()
        plain.goto(page.url)
        plain.locator(".paper .more").first.click()
        plain.locator(".paper .save").first.click()
        expect(plain.locator(".chip")).to_have_count(1)
        expect(plain.locator("[data-saved-count]")).to_have_text("1")


def test_the_map_by_keyboard(page, open_search, sample):
    train(sample, TrainingSettings(model="ctm", sweeps=40))
    open_search("topics")
    tab_to(page, page.get_by_role("link", name="Map", exact=True))
    tab_to(page, page.locator(".map a").first)
    expect(page.locator(".map a").first).to_have_class("chosen")

    page.keyboard.press("ArrowDown")
    label = page.locator(".map a:focus title").text_content()
    page.keyboard.press("Enter")
    expect(page.locator(".search-side h3")).to_have_text(label)
    expect(page.locator(".map a.chosen")).to_be_focused()
    expect(page.locator(".map a.linked")).not_to_have_count(0)
    check_page(page)

    page.keyboard.press("Tab")
    expect(page.locator(".search-side h3 a")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".opened h2")).to_have_text(label)
    check_page(page)


def test_the_hierarchy_by_keyboard(page, open_search, sample):
    train(sample, TrainingSettings(model="pam", sweeps=40))
    open_search("topics")
    tab_to(page, page.get_by_role("link", name="Areas"))
    area = page.locator(".area").nth(1)
    tab_to(page, area.locator("h2 a"))
    expect(area.locator("h2 a")).to_have_attribute("aria-expanded", "true")
    expect(area.locator("h2 a")).to_be_focused()
    check_page(page)

    tab_to(page, area.locator(".line .more").first)
    page.get_by_role("link", name="Show results").press("Enter")
    expect(page.locator(".why").first).to_contain_text("In your topic")


def test_author_search_by_keyboard(page, open_search, sample):
    train(sample, TrainingSettings(model="author-topic", sweeps=40))
    open_search("topics", "?q=clustering")
    tab_to(page, page.get_by_role("link", name="People", exact=True))
    expect(page.locator("[data-heading]")).to_have_text("Who works on this")
    check_page(page)

    name = page.locator(".topic h3").first.inner_text()
    tab_to(page, page.get_by_role("link", name=name))
    expect(page.locator(".opened h2")).to_have_text(name)
    expect(page.locator(".profile meter")).not_to_have_count(0)
    check_page(page)

    tab_to(page, page.get_by_role("button", name=f"More like this: {name}"))
    expect(page.locator(".chip")).to_contain_text(name)
    similar = page.locator(".names a").first
    other = similar.inner_text()
    similar.press("Enter")
    expect(page.locator(".opened h2")).to_have_text(other)


def test_a_study_logs_and_replays_browsing(page, researcher, sample, make_study):
    train(sample, TrainingSettings(model="pam", sweeps=40))
    systems = [{"id": name, "search": "topics", "explanation": "Search."} for name in ("a", "b")]
    steps = {"each": [{"kind": "search", "minutes": 15}]}
    study = make_study(systems=systems, steps=steps, primary=["queries"])
    run = Participant(page).join(study).go_to("search").run

    for view, name in {"areas": "Areas", "map": "Map", "people": "People"}.items():
        page.get_by_role("link", name=name, exact=True).press("Enter")
        expect(page.locator("#search")).to_have_attribute("data-view", view)
    seen = page.locator(".topic h3").all_inner_texts()

    sign_in(page, researcher)
    events = flow.step_at(run).events.order_by("pk")
    assert events.filter(kind="browse").count() == 3
    _start, *served = events.filter(kind="page")
    window = page.frame_locator("iframe")
    for event, view in zip(served, ("areas", "map", "people"), strict=True):
        page.goto(reverse("run-replay", args=[study.slug, run.label]) + f"?at={event.pk}")
        expect(window.locator("#search")).to_have_attribute("data-view", view)
    expect(window.locator(".topic h3")).to_have_text(seen)
