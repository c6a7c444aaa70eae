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

    def handle(self, *args: Any, **options: Any) -> None:
        server.serve(server.bind(options["host"], options["port"]), self.announce)

    def announce(self, address: str) -> None:
        if not User.objects.filter(is_staff=True).exists():
            self.stderr.write("Nobody can sign in yet. Run: berrypick researcher YOUR-NAME")
        self.stdout.write(f"Berrypick is serving at {address}/")
        self.stdout.flush()
