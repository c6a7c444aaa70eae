from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from berrypick.backup import back_up
from jobs import command


class Command(command.Command):
    help = "Write a consistent copy of everything to one file. A study can go on meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to create")

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            back_up(options["file"], progress)
        self.stdout.write(f"Wrote {options['file']}. It holds participants' data: keep it private.")
