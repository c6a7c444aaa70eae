from argparse import ArgumentTypeError
from typing import Any

from django.core.management import CommandParser

from search.collections.command import IngestCommand
from search.collections.harvest import Request, harvest, set_spec
from search.readers.dates import is_iso


class Command(IngestCommand):
    help = (
        "Create or extend a collection from arXiv. Run it again to resume it, or to fetch what has "
        "changed. Thank you to arXiv for use of its open access interoperability."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--set", required=True, help="such as cs, cs.IR or cs:cs:IR")
        parser.add_argument(
            "--from",
            dest="since",
            type=day,
            metavar="DAY",
            help="only records changed on or after YYYY-MM-DD; by default, since the last harvest",
        )
        parser.add_argument(
            "--until", type=day, metavar="DAY", help="only records changed on or before this day"
        )
        parser.add_argument("--limit", type=count, metavar="N", help="stop after N papers")
        parser.add_argument("--url", default="", help="an OAI-PMH address in place of arXiv's")

    def handle(self, *args: Any, **options: Any) -> None:
        request = Request(
            set_spec(options["set"]),
            options["since"] or "",
            options["until"] or "",
            options["limit"] or 0,
        )
        with self.progress() as progress:
            done = harvest(options["name"], request, address=options["url"], progress=progress)
        self.report(done, as_json=options["json"])


def day(text: str) -> str:
    if not is_iso(text) or text.count("-") != 2:
        raise ArgumentTypeError(f"{text!r} is not a day as YYYY-MM-DD")
    return text


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a number of 1 or more")
    return int(text)
