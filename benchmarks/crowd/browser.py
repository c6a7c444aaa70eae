"""As much of a browser as a crowd needs: cookies, forms, and a record of every wait."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import httpx2
import lxml.html
from lxml.html import FormElement, HtmlElement

RETRY_SECONDS = 0.3


class RefusedError(Exception):
    """The server gave an answer that a person would see as an error."""


@dataclass
class Waits:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    retries: list[str] = field(default_factory=list)


class Browser:
    def __init__(self, port: int, waits: Waits, patience: float = 0) -> None:
        """For `patience` seconds, a request is sent again while the server is away."""
        self.waits, self.patience = waits, patience
        self.http = httpx2.Client(
            base_url=f"http://127.0.0.1:{port}",
            follow_redirects=True,
            timeout=60,
            trust_env=False,
            verify=False,  # Plain HTTP needs no certificates, and loading them is slow.
        )

    def request(self, kind: str, method: str, url: str, **options: Any) -> httpx2.Response:
        """One wait, redirects included."""
        give_up = time.monotonic() + self.patience
        while True:
            began = time.perf_counter()
            try:
                reply = self.http.request(method, url, **options)
                if reply.is_success:
                    self.waits.seconds[kind].append(time.perf_counter() - began)
                    return reply
                said = " ".join(re.findall("<p>(.*)</p>", reply.text)[:1])
                trouble, passes = f"HTTP {reply.status_code} {said}", reply.status_code == 503
            except httpx2.TransportError as error:
                trouble, passes = type(error).__name__, True

            if not passes or time.monotonic() > give_up:
                raise RefusedError(f"{method} {url}: {trouble}")
            self.waits.retries.append(trouble)
            time.sleep(RETRY_SECONDS)

    def page(self, kind: str, url: str, method: str = "GET", **options: Any) -> HtmlElement:
        reply = self.request(kind, method, url, **options)
        return lxml.html.fromstring(reply.text, base_url=str(reply.url))

    def submit(self, kind: str, form: FormElement, **values: Any) -> HtmlElement:
        data = dict(form.form_values()) | values
        return self.page(kind, form.action or form.base_url, "POST", data=data)

    def sign_in(self, username: str, password: str) -> None:
        form = self.page("sign-in", "/sign-in/").forms[-1]
        self.submit("sign-in", form, username=username, password=password)
