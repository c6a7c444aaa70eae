import io
import sys
from typing import Any

from django.core.management import CommandParser

from jobs import command
from search.collections.catalogue import find_collection
from search.collections.storage import json_lines


class Command(command.Command):
    help = "Print a collection as JSON Lines, which ingest reads back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the collection")

    def handle(self, *args: Any, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Whatever the system's own encoding is.
        for line in json_lines(find_collection(options["name"])):
            self.stdout.write(line)
