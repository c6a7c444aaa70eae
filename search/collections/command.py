"""What the ingest and harvest commands share."""

import shlex

from django.core.management import CommandParser

from jobs.command import Command
from search.collections.ingest import Ingest
from search.collections.summary import LABELS

NOTES_SHOWN = 10


class IngestCommand(Command):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the collection")
        parser.add_argument("--json", action="store_true", help="print the summary as JSON")

    def report(self, done: Ingest, as_json: bool) -> None:
        summary, collection = done.summary, done.collection
        if as_json:
            self.print_json({**summary.as_json(), "size": collection.size})
            return

        for outcome in ("updated", "duplicates", "deleted", "skipped", "warnings"):
            stream = self.stderr if outcome == "warnings" else self.stdout
            if summary.counts[outcome]:
                stream.write(f"{LABELS[outcome].capitalize()}:", style_func=str)
            for note in summary.notes[outcome][:NOTES_SHOWN]:
                stream.write(f"  {note.where}: {note.reason}", style_func=str)
            if (more := summary.counts[outcome] - NOTES_SHOWN) > 0:
                stream.write(f"  and {more:,} more: see the collection's page", style_func=str)
        papers = "paper" if collection.size == 1 else "papers"
        self.stdout.write(f"{summary.sentence().capitalize()}.")
        missing = collection.missing_abstracts
        without = f", {missing:,} without an abstract" if missing else ""
        self.stdout.write(f"{collection.name} holds {collection.size:,} {papers}{without}.")
        if done.merger.changed:
            self.stdout.write(
                f"Next, to search them: berrypick train {shlex.quote(collection.name)}"
            )
