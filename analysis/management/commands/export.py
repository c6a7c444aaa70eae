from typing import Any

from django.core.management import CommandParser

from analysis.commands import SelectionCommand
from analysis.looks import record_export


class Command(SelectionCommand):
    help = "Write a study's data as CSV, XLSX, SPSS and JSON Lines, with replication bundles."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--recruitment-ids",
            action="store_true",
            help="add the ids by which people were recruited to the table of participants",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from analysis.exports.files import Export

        selection, with_ids = self.selection(options), options["recruitment_ids"]
        record_export(selection, None, "everything", with_ids)
        with self.progress() as progress:
            written = list(Export(selection, progress).write_all(options["out"], with_ids))
        self.stdout.write("\n".join(map(str, written)))
