from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from berrypick.backup import restore
from jobs import command


class Command(command.Command):
    help = "Restore a backup into an empty data folder (BERRYPICK_HOME)."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file written by `berrypick backup`")

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            restore(options["file"], progress)
        self.stdout.write(f"Restored into {settings.HOME}.")
