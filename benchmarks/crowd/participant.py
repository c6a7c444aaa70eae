"""A scripted participant, who goes from consent to the completion code."""

import json
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lxml.html import FormElement, HtmlElement

from benchmarks.crowd.browser import Browser, RefusedError

MOST_PAGES = 100
IN_PLACE = {"HX-Request": "true"}


@dataclass
class Acknowledged:
    """What the server has said that it holds."""

    answers: list[tuple[int, int, str, str]] = field(default_factory=list)
    events: list[tuple[int, str, int]] = field(default_factory=list)
    saves: list[tuple[int, int, str]] = field(default_factory=list)
    marks: list[tuple[str, int]] = field(default_factory=list)


@dataclass(frozen=True)
class Habits:
    queries: Sequence[str]
    pause: float = 5
    searches: int = 8
    """In each task. A practice gets one."""


class Participant:
    def __init__(self, browser: Browser, habits: Habits, seed: int, held: Acknowledged) -> None:
        self.browser, self.habits, self.held = browser, habits, held
        self.chance = random.Random(seed)
        self.assets: set[str] = set()

    def take_part(self, link: str) -> None:
        page = self.browser.page("step", link)
        self._look_at(page)
        page = self.browser.submit("step", page.forms[0], consent="yes")

        for _ in range(MOST_PAGES):
            if page.xpath("//*[@data-completion-code]"):
                return
            self._look_at(page)
            page = self._do_step(page)
        raise RefusedError(f"The run makes no progress at {page.base_url}")

    def _look_at(self, page: HtmlElement) -> None:
        for asset in set(page.xpath("//link/@href | //script/@src")) - self.assets:
            self.assets.add(asset)
            self.browser.request("static file", "GET", asset)
        self._pause()

    def _pause(self) -> None:
        time.sleep(self.habits.pause * self.chance.uniform(0.6, 1.4))

    def _do_step(self, page: HtmlElement) -> HtmlElement:
        [form] = page.xpath("//form[@data-after-sending]")
        if "data-step" not in form.attrib:
            return self.browser.submit("step", form)

        script = json.loads(page.get_element_by_id("run-settings").text)
        self.run, self.position = int(script["runUrl"].split("/")[2]), script["step"]["position"]
        self.sync_url, self.stream, self.sent = script["syncUrl"], self._token(), 0

        given = {}
        if page.xpath("//*[@data-searching]"):
            self._search(page.base_url, self.habits.searches if form.xpath(".//textarea") else 1)
        else:
            given = self._fill(form)
        self._send_events([{"kind": "scroll", "value": 50}, {"kind": "leave"}], given)

        following = self.browser.submit("step", form, **given)
        self.held.answers += [
            (self.run, self.position, name.removeprefix("answer-"), text)
            for name, text in given.items()
        ]
        return following

    def _fill(self, form: FormElement) -> dict[str, str]:
        given = {area.name: f"Scripted answer {self._token()}" for area in form.iter("textarea")}
        for name in sorted(set(form.xpath(".//input[@type='radio']/@name"))):
            given[name] = self.chance.choice(form.inputs[name].value_options)
        return given

    def _search(self, url: str, searches: int) -> None:
        state: list[tuple[str, str]] = []
        for _ in range(searches):
            if not state or self.chance.random() < 0.4:
                state = [("q", self.chance.choice(self.habits.queries))]
            results = self.browser.page("search", url, params=state, headers=IN_PLACE)
            papers = results.xpath("//*[@data-rank]/@data-paper")
            self._pause()

            seen = [{"kind": "view", "paper": paper, "value": 900} for paper in papers[:10]]
            self._send_events([{"kind": "scroll", "value": 30}, *seen], {})
            if papers:
                state.append(("tick", f"p:{self.chance.choice(papers)}"))
            if papers and self.chance.random() < 0.25:
                self._save(papers[0])

    def _save(self, paper: str) -> None:
        now = int(time.time() * 1000)
        self._send(
            "save", now, saves=[{"paper": paper, "saved": True, "time": now, "revision": now}]
        )
        self.held.saves.append((self.run, self.position, paper))

    def _send_events(self, events: list[dict[str, Any]], typed: dict[str, str]) -> None:
        now = int(time.time() * 1000)
        numbers = range(self.sent + 1, self.sent + len(events) + 1)
        numbered = [e | {"number": n, "time": now} for n, e in zip(numbers, events, strict=True)]
        drafts = [
            {"item": name.removeprefix("answer-"), "text": text, "revision": now}
            for name, text in typed.items()
        ]
        self._send("events", now, events=numbered, drafts=drafts)
        self.sent += len(events)
        self.held.events += [(self.run, self.stream, number) for number in numbers]

    def _send(self, kind: str, now: int, **contents: object) -> None:
        batch = {"position": self.position, "stream": self.stream, "sent": now, **contents}
        self.browser.request(kind, "POST", self.sync_url, json=batch)

    def _token(self) -> str:
        return f"{self.chance.getrandbits(48):012x}"
