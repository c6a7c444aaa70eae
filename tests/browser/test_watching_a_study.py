from playwright.sync_api import expect

from studies.models import Run
from tests.fixtures.browser import check_page, sign_in
from tests.fixtures.participants import Participant
from tests.fixtures.studies import advance, complete_run, start_run


def test_the_dashboard_updates_itself_and_purging_asks_first(page, researcher, study):
    complete_run(study, person="someone")
    sign_in(page, researcher)
    page.clock.install()
    page.goto("/studies/example/")
    advance(start_run(study), "search")
    page.clock.run_for(6000)
    expect(page.get_by_role("row", name="P002")).to_contain_text("4. Search")

    page.goto("/studies/example/payments/")
    page.get_by_role("button", name="Purge all").click()  # Playwright dismisses the question.
    page.get_by_role("button", name="Tick completed and unpaid").click()
    page.get_by_role("button", name="Mark ticked as paid").click()
    expect(page.get_by_role("status")).to_contain_text("1 run newly marked")
    assert Run.objects.exclude(paid_at=None).get().recruitment_id == "someone"
    check_page(page)


def test_an_error_in_the_file_leads_to_its_line(page, researcher, study):
    sign_in(page, researcher)
    page.goto("/studies/example/build/yaml/")
    editor = page.get_by_label("Or edit it here")
    editor.fill(editor.input_value().replace("minutes: 15", "minutes: soon"))
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="steps.each[3].minutes").click()
    selected = editor.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected.strip() == "minutes: soon"


def test_a_phone_shows_results_and_is_replayed_at_its_size_and_place(page, researcher, make_study):
    study = make_study(steps={"each": [{"kind": "search"}]}, primary=["queries"])
    page.set_viewport_size({"width": 390, "height": 800})
    Participant(page).join(study).go_to("search").search("clustering")
    expect(page.locator("[data-rank='1']").first).to_be_in_viewport()
    with page.expect_response(lambda reply: '"scroll"' in (reply.request.post_data or "")):
        page.evaluate("scrollTo(0, 900)")

    sign_in(page, researcher)
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto("/studies/example/participants/P001/replay/")
    page.get_by_role("link", name="Scrolled to").last.click()
    page.wait_for_function(
        "() => frames[0]?.innerWidth === 390 && Math.abs(frames[0].scrollY - 900) < 40"
    )
