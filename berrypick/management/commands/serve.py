import argparse
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from berrypick import server
from jobs import command


class Command(command.Command):
    help = "Run the web server, with a job worker of its own unless CELERY_BROKER_URL is set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)"
        )
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--processes",
            type=int,
            default=server.default_processes(),
            choices=range(1, 65),
            metavar="N",
            help="how many answer requests (default here: %(default)s)",
        )
        parser.add_argument("--with-server", type=int, help=argparse.SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["with_server"] is not None:
            server.serve_beside(options["with_server"], options["processes"])
        else:
            listener = server.bind(options["host"], options["port"])
            server.serve(listener, self.announce, options["processes"])

    def announce(self, address: str) -> None:
        if not User.objects.filter(is_staff=True).exists():
            self.stderr.write("Nobody can sign in yet. Run: berrypick researcher YOUR-NAME")
        self.stdout.write(f"Berrypick is serving at {address}/")
        self.stdout.flush()
