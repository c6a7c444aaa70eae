"""What a researcher does, through the pages, while the crowd takes part."""

import random
import threading
import time

from lxml.html import HtmlElement

from benchmarks.crowd.browser import Browser, RefusedError
from benchmarks.crowd.participant import Acknowledged


def start_report(browser: Browser, slug: str) -> HtmlElement:
    token = {"csrfmiddlewaretoken": browser.http.cookies["csrftoken"]}
    return browser.page("researcher", f"/studies/{slug}/report/look/", "POST", data=token)


def start_training(browser: Browser, **settings: object) -> HtmlElement:
    train = browser.page("researcher", "/collections/1/train/")
    [form] = train.xpath("//form[.//*[@name='sweeps']]")
    return browser.submit("researcher", form, **settings)


def wait_for_job(browser: Browser, page: HtmlElement, stop: threading.Event) -> bool:
    """Watch a job's page until it leads to the result. False if told to stop first."""
    while "/jobs/" in page.base_url:
        if failure := page.xpath("//*[@id='job']//*[@role='alert']/text()"):
            raise RefusedError(f"A job failed: {failure[0]}")
        if stop.wait(0.5):
            return False
        page = browser.page("researcher", page.base_url)
    return True


def keep_reporting(browser: Browser, slug: str, stop: threading.Event) -> int:
    """Build one live report after another. Returns how many were built."""
    built = 0
    while not stop.wait(0.5):
        built += wait_for_job(browser, start_report(browser, slug), stop)
    return built


def keep_grading(browser: Browser, slug: str, stop: threading.Event, held: Acknowledged) -> None:
    chance = random.Random(0)
    while not stop.wait(0.2):
        overview = browser.page("researcher", f"/studies/{slug}/grading/?mode=live")
        unmarked = overview.xpath("//a[contains(@href, '/mark/')][contains(., 'grading')]/@href")
        if not unmarked:
            time.sleep(1)
            continue

        card, mark = browser.page("researcher", unmarked[0]), chance.randint(1, 5)
        browser.submit("researcher", card.get_element_by_id("marking"), mark=mark)
        held.marks.append((card.findtext(".//blockquote").strip(), mark))
