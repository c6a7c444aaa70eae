"""What the commands `report` and `export` share: the choice of data, and the output folder."""

import gc
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from analysis.selection import MODES, Selection, select
from jobs.command import Command
from jobs.errors import UserError
from studies.lifecycle import find_study


class SelectionCommand(Command):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the study")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="where to write")
        modes = parser.add_mutually_exclusive_group()
        for mode in MODES[1:]:
            text = f"use the {mode} participants in place of the live ones"
            modes.add_argument(
                f"--{mode}", dest="mode", action="store_const", const=mode, help=text
            )
        parser.add_argument("--cohort", type=int, metavar="N", help="default: the latest with runs")

    def run_from_argv(self, argv: list[str]) -> None:
        # Nearly all that this process allocates lives to its end. Looking through it for cycles
        # at the usual rate takes an eighth of a large report's time.
        gc.set_threshold(200_000)
        super().run_from_argv(argv)

    def selection(self, options: dict[str, Any]) -> Selection:
        selection = select(
            find_study(options["slug"]), options["mode"] or "live", options["cohort"]
        )
        try:
            options["out"].mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"--out must name a folder that can be written: {error}") from error

        if not selection.runs.exists():
            others = [m for m in MODES[1:] if selection.study.runs.filter(mode=m).exists()]
            hint = "".join(f" For its {mode} ones, use --{mode}." for mode in others)
            self.stderr.write(f"The study has no {selection.mode} runs here.{hint}")
        if cohorts := selection.other_cohorts:
            self.stderr.write(
                f"This is cohort {selection.cohort} alone. Others with runs, for --cohort: "
                f"{', '.join(map(str, cohorts))}."
            )
        return selection
