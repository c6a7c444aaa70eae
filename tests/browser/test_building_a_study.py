"""From a template to a replay, with nothing but the pages."""

from playwright.sync_api import expect

from studies.models import Run
from tests.fixtures.browser import check_page, sign_in
from tests.fixtures.participants import Participant


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def entry(scope, name):
    return scope.get_by_role("group", name=name, exact=True)


def go_to(page, menu, name):
    page.get_by_role("navigation", name=menu, exact=True).get_by_role("link", name=name).click()


def save(page):
    with page.expect_navigation():
        press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("saved to the draft")


def add_third_system(page):
    go_to(page, "Parts of the study", "Systems")
    press(page, "Add a system")
    system = entry(page, "System 3")
    expect(system).to_be_focused()
    system.get_by_label("Kind").select_option("outside")
    expect(system.get_by_label("Address of your service")).to_be_visible()
    system.get_by_label("Kind").select_option("keyword-newest")
    expect(system.get_by_label("Address of your service")).to_be_hidden()

    system.get_by_label("Explanation").fill("The **newest** papers come first.")
    system.get_by_label("Short name").fill("not a name")
    system.get_by_label("Short name").press("Enter")
    expect(system).to_contain_text("Use 1 to 40 letters")
    check_page(page)
    system.get_by_label("Short name").fill("newest")
    save(page)


def add_third_task(page):
    go_to(page, "Parts of the study", "Tasks 1 to fix")
    press(page, "Add a task")
    task = entry(page, "Task 3")
    task.get_by_label("Title").fill("Robots")
    press(task, "Add a question")
    entry(task, "Question 1").get_by_role("textbox", name="Question").fill("How do robots plan?")
    save(page)


def ask_one_question_about_each_system(page):
    go_to(page, "Parts of the study", "Questionnaires")
    page.get_by_role("link", name="Write a questionnaire").click()
    page.get_by_label("Title").fill("Your verdict")
    page.get_by_label("Short name").first.fill("verdict")
    page.get_by_label("Question or statement").fill("I would use it again.")
    save(page)

    go_to(page, "Parts of the study", "Steps")
    each = entry(page, "For each task")
    for phase, step in [(each, 6), (each, 2), (each, 1), (entry(page, "At the start"), 1)]:
        with page.expect_navigation():
            press(phase, f"Remove step {step}")
    entry(each, "Step 3").get_by_role("combobox", name="Questionnaire").select_option("verdict")
    entry(each, "Step 1").get_by_label("Time limit").fill("10")
    save(page)

    go_to(page, "Parts of the study", "Measures")
    page.get_by_label("sus", exact=True).uncheck()
    page.get_by_label("resque", exact=True).uncheck()
    page.get_by_label("Your verdict").check()
    save(page)


def titles(page):
    return page.locator("[data-rank] h3").all_inner_texts()


def take_part(page, link):
    """Returns the titles that each system showed."""
    participant, shown = Participant(page).join(None, link), []
    for _ in range(3):
        participant.go_to("search").search("clustering")
        participant.read_and_save()
        shown.append(titles(page))
        participant.end_search()
    participant.go_to_end()
    return shown


def test_a_three_system_study_is_built_taken_and_replayed(page, researcher, sample):
    sign_in(page, researcher)
    page.goto("/studies/")
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Short name").fill("three")
    press(page, "Create the study")
    page.get_by_role("link", name="Edit the study").click()
    add_third_system(page)
    add_third_task(page)
    ask_one_question_about_each_system(page)

    page.get_by_role("link", name="Review and open").click()
    expect(page.get_by_text("in 18 sequences")).to_be_visible()
    press(page, "Open the study")
    link = page.get_by_label("Open link").input_value()
    page.context.clear_cookies()
    shown = take_part(page, link)
    systems = Run.objects.get().steps.filter(kind="search").values_list("system", flat=True)
    assert sorted(systems) == ["keyword", "newest", "topics"]

    sign_in(page, researcher)
    page.goto("/studies/three/")
    expect(page.get_by_text("1 of 24")).to_be_visible()
    check_page(page)
    go_to(page, "Study", "Participants")
    expect(page.get_by_role("cell", name="Complete", exact=True)).to_be_visible()
    page.get_by_role("link", name="Replay P001").click()

    expect(page.get_by_role("link", name="Left the tab")).to_have_count(0)
    window = page.frame_locator("iframe")
    for period, system in enumerate(systems):
        page.get_by_role("link", name="Searched for “clustering”").nth(period).click()
        expect(page.locator("#stage")).to_contain_text(f"{system}, shown as “System {period + 1}”")
        expect(window.locator("[data-saved-count]")).to_have_text("0")
        assert titles(window) == shown[period]

    page.get_by_role("link", name="Unfolded").last.click()
    expect(window.locator("[data-rank='1'] details").first).to_have_attribute("open", "")
    page.get_by_role("link", name="Saved “").last.click()
    page.keyboard.press("ArrowLeft")
    expect(window.locator("[data-saved-count]")).to_have_text("0")
    press(page, "Next")
    expect(window.locator("[data-saved-count]")).to_have_text("1")
    check_page(page)
    page.get_by_label("Speed").select_option("16")
    press(page, "Play")
    expect(page.locator("#stage").get_by_label("No preference")).to_be_checked()
