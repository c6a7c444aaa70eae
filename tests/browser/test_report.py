import io
import zipfile

from playwright.sync_api import expect

from jobs.worker import run_pending
from tests.fixtures.browser import check_page, sign_in
from tests.fixtures.participants import Participant
from tests.fixtures.reports import read_csv


def wait_for_job(page):
    page.wait_for_url("**/jobs/**")
    run_pending()
    page.wait_for_url("**/report/**")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path().read_bytes()


def test_a_participants_answers_reach_the_report_and_the_export(page, study, researcher):
    Participant(page, rating=4).join(study).go_to_end()
    answer = Participant.answer_to("What is clustering?")

    sign_in(page, researcher)
    page.goto("/studies/example/")
    page.get_by_role("link", name="Report", exact=True).click()
    wait_for_job(page)
    page.get_by_text("Clustering: What is clustering?").click()
    expect(page.get_by_text(answer)).to_be_visible()

    page.get_by_role("button", name="Look now").click()
    wait_for_job(page)
    page.get_by_text("Every participant’s scores").click()
    # Agreeing with every item, positive or negative, is 50 on SUS and 4 on ResQue.
    scores = page.get_by_role("region", name="Each participant’s primary measures")
    expect(scores.locator("tbody td.number")).to_have_text(["50", "4", "50", "4"])
    check_page(page)
    assert b"\\begin{tabularx}" in downloaded(page, "Table 1 as LaTeX")
    one_file = page.get_by_role("link", name="Download this report").get_attribute("href")

    page.get_by_role("link", name="Export data").click()
    page.get_by_role("button", name="Prepare CSV tables").click()
    wait_for_job(page)
    check_page(page)
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "Download"))) as tables:
        answers, tidy = (read_csv(tables.read(f"{name}.csv")) for name in ("answers", "tidy"))
    assert answer in [row["text"] for row in answers]
    for measure in ("queries", "papers_opened", "papers_saved"):
        assert [row["value"] for row in tidy if row["measure"] == measure] == ["1", "1"]

    # The file's inline styles and images must pass the policy that it is served with.
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(one_file)
    expect(page.locator(".finding")).to_have_css("border-top-width", "4px")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert downloaded(page, "01-sus-topics-keyword as PDF").startswith(b"%PDF")
