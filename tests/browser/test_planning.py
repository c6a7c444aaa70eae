import re

from playwright.sync_api import expect

from jobs.worker import run_pending
from tests.fixtures.browser import check_page, sign_in
from tests.fixtures.tidy_tables import crossed_sequences, study_table


def upload(page, label, text):
    file = {"name": "results.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label(label).set_input_files(file)


def submit(page, button):
    page.get_by_role("button", name=button).click()
    page.wait_for_url("**/jobs/**")
    run_pending()


def test_compare_a_file_then_plan_from_it(page, researcher):
    table = study_table(crossed_sequences(2) * 4, [2, 0], measures=["<b>sus</b>"])
    sign_in(page, researcher)
    page.goto("/compare/")
    upload(page, "CSV or Excel file", "participant;system;score\n1;a;1,234\n1;b;3")
    submit(page, "Compare")
    expect(page.get_by_role("alert")).to_contain_text("results.csv, line 2, column score")
    check_page(page)

    upload(page, "CSV or Excel file", table.to_csv())
    submit(page, "Compare")
    expect(page.get_by_role("heading", name="A was higher than B on <b>sus</b>.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="forest as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    check_page(page)

    page.goto("/plan/")
    page.get_by_text("Start from pilot data").click()
    upload(page, re.compile("^Pilot data"), table.to_csv())
    submit(page, "Simulate")
    expect(page.get_by_text("The pilot’s 16 participants")).to_be_visible()
    expect(page.get_by_role("heading", name="12 participants")).to_be_visible()
    check_page(page)
