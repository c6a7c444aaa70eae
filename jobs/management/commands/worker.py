import argparse
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from jobs import command, companions, worker


class Command(command.Command):
    help = (
        "Run jobs at low priority, from CELERY_BROKER_URL if it is set or else from the database."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--jobs",
            type=int,
            default=2,
            choices=range(1, 65),
            metavar="N",
            help="how many jobs to take from the broker at once (default: 2)",
        )
        parser.add_argument("--with-server", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["with_server"]:
            companions.attach()

        if settings.CELERY_BROKER_URL:
            worker.consume_from_broker(options["jobs"])
        else:
            worker.poll_for_jobs()
