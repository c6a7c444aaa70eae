import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from berrypick import server
from berrypick.demo import RESEARCHER, Demo, prepare_demo
from jobs import command
from jobs.errors import UserError
from studies.participant.entry import join_url


class Command(command.Command):
    help = (
        "Set up the fictional sample (or your FILEs of papers), a topic model and the example "
        "study, then serve them on this machine. Safe to repeat."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.PUBLIC_URL:
            raise UserError(
                "The demo lets anyone search, so it is for this machine only. "
                "Unset BERRYPICK_URL, or run `berrypick serve`."
            )
        listener = server.bind("127.0.0.1", options["port"])
        print(f"Preparing the demo in {settings.HOME} ...", file=sys.stderr)
        with self.progress() as progress:
            demo = prepare_demo(options["files"], progress)
        settings.DEMO = demo.study.slug

        def announce(address: str) -> None:
            self.stdout.write(_directions(demo, address))
            self.stdout.flush()
            if sys.stdout.isatty() and not options["no_browser"]:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        server.serve(listener, announce)


def _directions(demo: Demo, address: str) -> str:
    password = demo.password or f"(yours; to reset it: berrypick researcher {RESEARCHER} --reset)"
    return f"""
Berrypick is serving at {address}/

  Search      {address}{reverse("search", args=[demo.collection.pk, "topics"])}
  Take part   {address}{join_url(demo.study)}
  Report      {address}{reverse("demo-report")}  (simulated participants)
  Sign in     {address}{reverse("sign-in")}
              Username: {RESEARCHER}
              Password: {password}

Press Ctrl+C to stop."""
