from playwright.sync_api import expect

from jobs.worker import run_pending
from tests.fixtures.browser import check_page, sign_in

TABLE = """Naam;Tekst;Authors;Year;Categories
Sorting fast;We sort.;Müller, Zoë;2019;Algorithms
Sorting Fast!;We sort.;Z. Muller;2019;Algorithms
;;Nobody;2020;
主题模型;;王伟;2021;Retrieval
"""


def test_from_an_upload_with_unknown_columns_to_deletion(page, researcher, write):
    sign_in(page, researcher)
    page.goto("/collections/")
    page.get_by_role("link", name="Upload papers").click()
    page.get_by_label("Collection", exact=True).fill("Reading list")
    page.get_by_label("Files").set_input_files(write("list.csv", TABLE))
    check_page(page)
    page.get_by_role("button", name="Upload and preview").click()

    expect(page.get_by_role("alert")).to_contain_text("no column is recognised")
    page.get_by_label("Title").select_option("Naam")
    page.get_by_label("Abstract").select_option("Tekst")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("Zoë Müller")).to_be_visible()
    check_page(page)
    page.get_by_role("button", name="Add the papers").click()
    page.wait_for_url("**/jobs/**")
    run_pending()

    expect(page.get_by_role("row", name="list.csv, line 4")).to_contain_text("neither a title")
    page.get_by_role("link", name="Duplicates (1)").click()
    expect(page.get_by_role("row", name="line 3")).to_contain_text("Same title and authors")
    check_page(page)

    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("link", name="Go to the collection").click()
    expect(page.get_by_text("主题模型")).to_be_visible()
    check_page(page)
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete the collection").click()
    expect(page.get_by_role("status")).to_have_text("Reading list is deleted.")
