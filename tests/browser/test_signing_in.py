from playwright.sync_api import expect

from tests.fixtures.browser import check_page


def test_a_researcher_signs_in_and_out(page, researcher):
    page.goto("/jobs/")
    check_page(page)
    page.get_by_label("Username").fill("rosa")
    page.get_by_label("Password").fill("rosa-password")
    page.get_by_role("button", name="Sign in").click()

    expect(page.get_by_role("heading", name="Jobs")).to_be_visible()
    check_page(page)

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in").first).to_be_visible()
