from typing import Any

from django.core.management import CommandParser

from analysis.commands import SelectionCommand
from analysis.looks import record_comparisons_shown
from analysis.report.builds import build_report
from analysis.report.standalone import copy_out


class Command(SelectionCommand):
    help = "Write a study's report.html and report.json, with LaTeX tables and figures."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--look",
            action="store_true",
            help="show the comparisons though the study is recruiting; the report records the look",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        selection = self.selection(options)
        is_withheld = selection.is_recruiting and not options["look"]
        if not is_withheld:
            record_comparisons_shown(selection, None)
        with self.progress() as progress:
            folder = build_report(selection, is_withheld, progress)
        copy_out(selection, folder, options["out"])

        if is_withheld and selection.runs.exists():
            self.stderr.write(
                "The study is recruiting, so the comparisons are withheld. Close the study, or add "
                "--look to see them now; every later report then states that look."
            )
        self.stdout.write(str(options["out"] / "report.html"))
