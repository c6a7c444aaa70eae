"""What every Berrypick command shares: clean errors, JSON output and a progress bar."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from jobs.errors import UserError
from jobs.progress import Progress, silent


class Command(BaseCommand):
    # The checks import every page, which would slow each command's start.
    requires_system_checks = ()
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser("berrypick", subcommand, **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            if self._called_from_command_line:  # type: ignore[attr-defined]
                raise
            raise CommandError(str(error)) from error

    def print_json(self, result: object) -> None:
        self.stdout.write(json.dumps(result, allow_nan=False))

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """A bar for each stage on standard error, if a person is watching it."""
        if not sys.stderr.isatty():
            yield silent
            return

        from rich.console import Console
        from rich.progress import Progress as Bars
        from rich.progress import TaskID

        with Bars(console=Console(stderr=True), redirect_stdout=False, transient=True) as bars:
            stages: dict[str, TaskID] = {}

            def show(stage: str, done: int, total: int) -> None:
                if stage not in stages:
                    for earlier in stages.values():
                        bars.update(earlier, visible=False)
                    stages[stage] = bars.add_task(stage, total=None)
                bars.update(stages[stage], completed=done, total=total or None, visible=True)

            yield show
