import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError

from search.pages.build import build_page
from search.systems.service import MAX_REPLY_BYTES
from search.systems.settings import SystemSettings
from search.systems.warm import warm
from tests.fixtures.systems import ids, parsed


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        service.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        body = (
            service.reply
            if isinstance(service.reply, bytes)
            else json.dumps(service.reply).encode()
        )
        self.send_response(service.status)
        self.send_header("Location", service.url)
        self.end_headers()
        with suppress(OSError):
            while service.drips and not service.closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/search"
        server.requests, server.closing = [], threading.Event()
        server.status, server.reply, server.drips = 200, {"results": []}, False
        settings.SEARCH_HOSTS = [f"127.0.0.1:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_results_are_shown_like_any_other(on_shelf, service):
    results = [
        {"id": "p4", "reason": "<b>Cited often</b>"},
        {"id": "gone"},
        {"id": "p3", "score": 1},
    ]
    service.reply = {"results": results, "total": 40}
    system = on_shelf("outside", url=service.url, page_size=3, service_feedback=True)
    address = "q=forest&page=2&tick=p:p3&tick=-a:muller-jan"

    page = build_page(system, address)
    assert service.requests == [
        {
            "protocol": 1,
            "query": "forest",
            "offset": 3,
            "limit": 3,
            "more": {"papers": ["p3"], "authors": []},
            "less": {"papers": [], "authors": ["Jan Müller"]},
        }
    ]
    assert [(hit.paper, hit.rank) for hit in page.hits] == [("p4", 4), ("p3", 5)]
    assert (page.total, page.skipped, page.failure) == (40, ("gone",), "")
    assert "<b>Cited often</b>" in parsed(system, address).find_class("why")[0].text_content()


def test_a_full_page_without_a_total_leads_on(on_shelf, service):
    service.reply = {"results": [{"id": "p3"}]}
    html = parsed(on_shelf("outside", url=service.url, page_size=1), "q=a")
    assert html.xpath("//a[@rel='next']/@href") == ["?q=a&page=2"]
    assert "2 papers" not in html.text_content()


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ({"status": 500}, "status 500"),
        ({"status": 307}, "status 307"),
        ({"reply": b"<html>"}, "malformed"),
        ({"reply": b"[" * 100_000}, "malformed"),
        ({"reply": {"results": [{"title": "No id"}]}}, "results.0.id"),
        ({"reply": {"results": [{"id": "gone"}]}}, "No id in the reply"),
        ({"reply": b" " * (MAX_REPLY_BYTES + 1)}, "larger than"),
    ],
)
def test_a_failure_is_logged_and_offers_a_retry(on_shelf, service, fault, logged):
    vars(service).update(fault)
    system = on_shelf("outside", url=service.url)
    page = build_page(system, "q=forest")
    assert logged in page.to_json()["failure"]
    assert (ids(page), len(service.requests)) == ([], 1)

    html = parsed(system, "q=forest")
    assert html.xpath("//a[text()='Try again']/@href") == ["?q=forest"]
    assert logged not in html.text_content()


def test_a_reply_that_drips_is_cut_off(on_shelf, service):
    service.drips = True
    page = build_page(on_shelf("outside", url=service.url, timeout=0.2), "q=forest")
    assert "within 0.2 s" in page.failure


def test_only_listed_hosts_are_called(on_shelf, service, settings):
    for listed in ([], ["localhost"], [f"127.0.0.1:{service.server_port + 1}"]):
        settings.SEARCH_HOSTS = listed
        assert "not a listed" in build_page(on_shelf("outside", url=service.url), "q=a").failure
    assert not service.requests


def test_warming_does_not_call_the_service(on_shelf, service):
    warm(on_shelf("outside", url=service.url))
    assert not service.requests


@pytest.mark.parametrize(
    "url", ["", "ftp://example.org", "http://a@example.org", "http://example.org:x"]
)
def test_a_bad_address_is_refused_with_the_settings(url):
    with pytest.raises(ValidationError):
        SystemSettings(kind="outside", url=url)
