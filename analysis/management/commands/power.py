from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.management.commands.compare import DECIMAL_MARKS, add_decimal_option
from jobs.command import Command as BaseCommand

STATED = (
    "difference",
    "sd",
    "design",
    "systems",
    "tasks",
    "measures",
    "target",
    "drop_out",
    "seed",
)


class Command(BaseCommand):
    help = "Plan a sample size by running the report's own test on simulated studies."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--difference", type=float, help="the difference to find, in the measure's unit")
        add(
            "--sd",
            type=float,
            help="the standard deviation: within subjects, of one person's difference between two "
            "systems; between subjects, of the values",
        )
        add("--pilot", type=Path, metavar="FILE", help="take these from a file, as for compare")
        add("--measure", default="", help="the measure in the pilot data, if it has several")
        add("--design", choices=["within", "between"], help="default: within, or the pilot's")
        add("--systems", type=int, metavar="N", help="default: 2, or the pilot's")
        add("--tasks", type=int, metavar="N", help="between subjects only (default: 1)")
        add("--measures", type=int, metavar="N", help="how many are primary (default: 1)")
        add("--power", type=float, dest="target", metavar="P", help="wanted (default: 0.8)")
        add("--drop-out", type=float, metavar="RATE", help="for the number to recruit, such as 0.2")
        add("--participants", type=int, metavar="N", help="also give the power of this size")
        add("--seed", type=int, help="default: 1")
        add_decimal_option(parser)
        add("--out", type=Path, metavar="DIR", help="write the curve there, as SVG and PDF")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, **options: Any) -> None:
        from analysis.planning.datafile import read_data_file
        from analysis.planning.pilot import assume
        from analysis.planning.power import plan_study, power_at

        decimal = DECIMAL_MARKS.get(options["decimal"], "")
        pilot = options["pilot"] and read_data_file(options["pilot"], options["design"], decimal)
        given, notes = assume(pilot, options["measure"], **{name: options[name] for name in STATED})
        size = options["participants"]
        asked = None if size is None else power_at(given, size)
        plan = plan_study(given)

        for note in notes:
            self.stderr.write(note, style_func=str)
        if options["out"]:
            from analysis.figures.power import power_plot

            power_plot(plan).write(options["out"], "power")
        if options["json"]:
            self.print_json(
                asdict(plan) | {"to_recruit": plan.to_recruit, "asked": asked and asdict(asked)}
            )
            return

        self.stdout.write(plan.summary)
        if asked:
            self.stdout.write(f"With {asked.participants:,}, the power is {asked.power:.0%}.")
        self.stdout.write(f"Simulated: {plan.test_name}.\n\nParticipants   Power")
        for point in plan.curve:
            self.stdout.write(f"{point.participants:12,}  {point.power:6.1%} ± {point.margin:.1%}")
