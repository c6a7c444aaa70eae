"""An installation with an open study, its server processes, and a crowd to send to them."""

import json
import random
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.crowd.browser import Browser, Waits
from benchmarks.crowd.participant import Acknowledged, Habits, Participant
from tests.fixtures.installation import Installation

# Run by `berrypick shell`, so that it reads whichever database the installation uses.
READ_BACK = """
import json
from studies.models import Answer, Event, Mark, Run, SavedPaper
answers = Answer.objects.values_list("step__run", "step__position", "item", "number", "text")
print(json.dumps({
    "answers": [(*key, text if n is None else f"{n:g}") for *key, n, text in answers],
    "events": list(Event.objects.exclude(number=None).values_list("step__run", "stream", "number")),
    "saves": list(SavedPaper.objects.values_list("step__run", "step__position", "paper")),
    "marks": list(Mark.objects.values_list("answer__text", "value")),
    "statuses": list(Run.objects.filter(mode="live").values_list("status", flat=True)),
}))
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`berrypick serve`, with its defaults unless options are given."""

    def __init__(self, installation: Installation, *options: object) -> None:
        self.installation, self.options, self.port = installation, options, free_port()

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()

    def start(self) -> None:
        command = ["serve", "--port", self.port, *self.options]
        self.process = self.installation.start(*command, stdout=subprocess.PIPE)
        if "serving" not in self.process.stdout.readline():
            raise RuntimeError("The server did not start.")

    def children(self) -> list[int]:
        """The worker and the other web processes, where Linux lists them."""
        listings = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for listing in listings for child in listing.read_text().split()]

    def kill(self) -> None:
        """`kill -9` for the server and its children."""
        if children := self.children():
            subprocess.run(["kill", "-9", *map(str, children)], check=False)
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Site:
    def __init__(self, installation: Installation, collection: str, places: int) -> None:
        """Opens the example study on a collection that has been trained."""
        self.installation, self.slug = installation, "example"
        self.password = installation("researcher", "crowd").split()[-1]
        self.waits, self.held = Waits(), Acknowledged()

        definition = installation.home / "example.yaml"
        example = installation("study", "example", "--collection", collection)
        definition.write_text(example.replace("target: 24", f"target: {places}"))
        installation("study", "load", definition, "--open")

        titles = [
            json.loads(line)["title"]
            for line in installation("papers", collection).split("\n")[:-1]
        ]
        chance = random.Random(0)
        self.queries = [
            " ".join(chance.choice(titles).split()[-chance.randint(1, 4) :]) for _ in range(5000)
        ]

    def researcher(self, port: int, patience: float = 0) -> Browser:
        browser = Browser(port, Waits(), patience)
        browser.sign_in("crowd", self.password)
        return browser

    def send_crowd(
        self,
        ports: Sequence[int],
        people: int,
        *,
        pause: float = 5,
        searches: int = 8,
        patience: float = 0,
    ) -> list[BaseException]:
        """All arrive within two pauses and go through a whole run. Returns what stopped any."""
        habits = Habits(self.queries, pause, searches)

        def take_part(number: int) -> None:
            time.sleep(2 * pause * number / people)
            browser = Browser(ports[number % len(ports)], self.waits, patience)
            with browser.http:
                Participant(browser, habits, number, self.held).take_part(f"/join/{self.slug}/")

        with ThreadPoolExecutor(people) as pool:
            runs = [pool.submit(take_part, number) for number in range(people)]
        return [error for run in runs if (error := run.exception())]

    def discrepancies(self, people: int) -> list[str]:
        """Everything acknowledged that is not stored exactly once, and any run not completed."""
        stored = json.loads(self.installation("shell", "--no-imports", "--command", READ_BACK))
        found = []
        for kind, acknowledged in vars(self.held).items():
            counts = Counter(map(tuple, stored[kind]))
            found += [f"{kind}: {row} x{counts[row]}" for row in acknowledged if counts[row] != 1]
        if stored["statuses"] != ["completed"] * people:
            found.append(f"runs: {dict(Counter(stored['statuses']))}")
        return found

    def tally(self) -> str:
        return ", ".join(f"{len(rows):,} {kind}" for kind, rows in vars(self.held).items())
