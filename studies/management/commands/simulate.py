from typing import Any

from django.core.management import CommandParser

from jobs import command
from studies.erasure import delete_simulated_runs
from studies.lifecycle import find_study
from studies.simulation.recruiting import simulate


class Command(command.Command):
    help = "Send simulated participants through a study's draft. They never mix with real ones."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "--participants",
            type=int,
            required=True,
            metavar="N",
            help="go on until this many have completed, counting earlier simulations",
        )
        parser.add_argument(
            "--drop-out", type=float, default=0, metavar="RATE", help="the share who leave, as 0.3"
        )
        parser.add_argument("--seed", type=int, default=1, metavar="S")
        parser.add_argument(
            "--fresh", action="store_true", help="first delete earlier simulated participants"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = find_study(options["slug"])
        if options["fresh"]:
            delete_simulated_runs(study, None)
        with self.progress() as progress:
            result = simulate(
                study,
                options["participants"],
                drop_out=options["drop_out"],
                seed=options["seed"],
                progress=progress,
            )

        self.stdout.write(
            f"{result.completed} simulated participants have completed {study.slug} "
            f"({result.started} new runs). "
            f"See: berrypick report {study.slug} --simulated --out DIR"
        )
        if not result.started:
            self.stderr.write("There were enough already. Add --fresh to start again.")
