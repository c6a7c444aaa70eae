from functools import cache
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from jobs import command
from jobs.errors import UserError
from search.collections.catalogue import find_collection
from search.pages.build import build_page
from search.pages.printing import as_json, as_text
from search.state import MAX_PAGE, MAX_QUERY_LENGTH, SearchState
from search.systems.current import current_system, staleness
from search.systems.settings import BUILT_IN_KINDS, SystemSettings
from search.systems.system import System


class Command(command.Command):
    help = "Search a collection once, or for every query of a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the collection")
        parser.add_argument("query", nargs="?", help="what to search for, in quotes")
        parser.add_argument("--system", choices=BUILT_IN_KINDS, default="topics")
        parser.add_argument("--page", type=int, default=1, help="which page of results")
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.add_argument(
            "--batch",
            type=Path,
            metavar="FILE",
            help="JSON Lines of id, query and any papers, keywords, authors; prints a TREC run",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        _check(options)
        collection = find_collection(options["name"])
        with self.progress() as progress:
            system = current_system(collection, SystemSettings(kind=options["system"]), progress)
        if warning := staleness(collection, system):
            self.stderr.write(warning)

        if options["batch"]:
            self._batch(system, options["batch"])
            return
        state = SearchState.parse({"q": options["query"], "page": options["page"]})
        page = build_page(system, state)
        if options["json"]:
            self.print_json(as_json(system, page))
        else:
            self.stdout.write(as_text(system, page, warn=self.stderr.write))

    def _batch(self, system: System, path: Path) -> None:
        from search.batch import read_requests, trec_run  # One search needs no file readers.

        warn_once = cache(self.stderr.write)
        for line in trec_run(system, read_requests(path), warn_once):
            self.stdout.write(line)


def _check(options: dict[str, Any]) -> None:
    query = (options["query"] or "").strip()
    if bool(query) == bool(options["batch"]):
        raise UserError("Give either a query, in quotes, or --batch FILE.")
    if options["batch"] and options["json"]:
        raise UserError("--batch prints a TREC run. Leave out --json.")
    if len(query) > MAX_QUERY_LENGTH:
        raise UserError(f"A query has at most {MAX_QUERY_LENGTH:,} characters. Shorten it.")
    if not 1 <= options["page"] <= MAX_PAGE:
        raise UserError(f"--page is a number from 1 to {MAX_PAGE:,}.")
