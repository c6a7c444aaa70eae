from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.planning.text import as_text
from jobs.command import Command as BaseCommand

DECIMAL_MARKS = {"point": ".", "comma": ","}


def add_decimal_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--decimal",
        choices=DECIMAL_MARKS,
        help="the decimal mark, if the numbers leave it in doubt",
    )


class Command(BaseCommand):
    help = "Test data gathered elsewhere. Differences are the file's first system minus its second."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "file",
            type=Path,
            help="CSV or XLSX with the columns participant, system, one for each measure, and "
            "optionally period and task",
        )
        add(
            "--primary",
            action="append",
            default=[],
            metavar="MEASURE",
            help="may be repeated; the others become exploratory (default: all are primary)",
        )
        add("--design", choices=["within", "between"], help="default: as the participant ids show")
        add("--unpaired", action="store_true", help="also run the test that ignores the pairing")
        add_decimal_option(parser)
        add("--out", type=Path, metavar="DIR", help="write the plots there, as SVG and PDF")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, **options: Any) -> None:
        from analysis.planning.compare import compare_file
        from analysis.planning.datafile import read_data_file

        decimal = DECIMAL_MARKS.get(options["decimal"], "")
        data = read_data_file(options["file"], options["design"], decimal)
        result = compare_file(data, options["primary"], options["unpaired"])

        for note in result.notes:
            self.stderr.write(note, style_func=str)
        if options["out"]:
            from analysis.figures.overview import overview_plots

            for name, plot in overview_plots(result.analysis).items():
                plot.write(options["out"], name)
        if options["json"]:
            self.print_json(result.analysis.as_json() | {"notes": result.notes})
        else:
            self.stdout.write(f"{result.design_in_words}\n{as_text(result.analysis)}")
