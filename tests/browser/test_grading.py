import re

from playwright.sync_api import expect

from studies.grading.scores import run_scores
from studies.grading.summary import summarise_grading
from studies.models import Answer
from tests.fixtures.browser import check_page, sign_in
from tests.fixtures.grading import RECRUITMENT_ID, SYSTEM_IDS

MARKS = {"gita": (5, 4, 2, 1), "gus": (5, 3, 2, 1)}


def grade_everything(page, grader):
    """Marks each answer by the number in it. Returns all that the browser was sent."""
    sent = []
    sign_in(page, grader)
    page.goto("/studies/example/grading/")
    page.get_by_role("link", name="Start grading").click()
    for done in range(4):
        expect(page.get_by_text(f"{done} marked")).to_be_visible()
        page.wait_for_load_state()
        sent.append(page.url + page.content())
        number = re.fullmatch(r"Reply <i>(\d)</i>", page.locator("blockquote").inner_text())[1]
        page.keyboard.press(str(MARKS[grader.username][int(number)]))
    expect(page.get_by_text("You have marked 4 of 4")).to_be_visible()
    return "\n".join([*sent, page.content()])


def test_two_graders_mark_blind_by_keyboard(page, answered_study, graders, researcher):
    headers = []
    page.on("response", lambda response: headers.append(f"{response.url} {response.headers}"))
    seen = "\n".join([*(grade_everything(page, grader) for grader in graders), *headers]).lower()
    runs = answered_study.runs.all()
    secrets = [*SYSTEM_IDS, RECRUITMENT_ID, "period", *(f"{run.label}\\b" for run in runs)]
    assert [secret for secret in secrets if re.search(rf"\b{secret.lower()}", seen)] == []

    scores = run_scores(runs, answered_study.live_version.definition)
    by_text = [scores[a.step.run_id, a.step.task] for a in Answer.objects.order_by("text")]
    assert by_text == [5, 3.5, 2, 1]
    assert summarise_grading(runs).agreement.n == 4

    page.get_by_role("link", name="Look through your marks").click()
    page.wait_for_load_state()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Answer 2 of 4, 4 marked")).to_be_visible()
    expect(page.get_by_role("button", pressed=True)).to_have_count(1)
    check_page(page)

    sign_in(page, researcher)
    page.goto("/studies/example/grading/")
    check_page(page)
    page.get_by_role("link", name="Settle disagreements (1)").click()
    page.get_by_role("button", name="4").click()
    expect(page.get_by_text("Settled at 4.")).to_be_visible()
    check_page(page)
