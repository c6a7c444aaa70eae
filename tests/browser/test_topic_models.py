from django.urls import reverse
from playwright.sync_api import expect

from tests.fixtures.browser import check_page, sign_in


def test_a_researcher_finds_reads_and_renames_a_topic(page, researcher, sample_model):
    sign_in(page, researcher)
    page.goto(sample_model.get_absolute_url())
    check_page(page)

    rows = page.locator(".topic-rows > li")
    page.get_by_label("Find topics with").fill("qubit")
    expect(rows).not_to_have_count(sample_model.n_topics)
    rows.first.get_by_role("link").click()
    check_page(page)

    words, slider = page.locator("#words"), page.get_by_role("slider")
    before = words.text_content()
    slider.press("Home")
    expect(words).not_to_have_text(before)
    expect(slider).to_be_focused()

    page.get_by_label("Label", exact=True).fill("Quantum computing")
    page.get_by_label("Label", exact=True).press("Enter")
    page.locator(".weighted a").first.click()
    expect(page.locator(".bars > li").first).to_contain_text("Quantum computing")
    check_page(page)

    for route, row in (
        ("model-quality", sample_model),
        ("model-downloads", sample_model),
        ("model-list", sample_model.collection),
        ("model-train", sample_model.collection),
    ):
        page.goto(reverse(route, args=[row.pk]))
        check_page(page)
