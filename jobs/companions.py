"""Processes that a server keeps beside it, and that end when it does."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence

from jobs.periodic import repeat_in_background

logger = logging.getLogger(__name__)


def keep_running(name: str, arguments: Sequence[str], files: Sequence[int] = ()) -> threading.Event:
    """Start a `berrypick` command, and again whenever it dies. It inherits these descriptors.

    The event is set once the command has called `attach`, or has died trying.
    """
    command, ready = [sys.executable, "-P", "-m", "berrypick", *arguments], threading.Event()

    def run() -> None:
        began, pipe = time.monotonic(), subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, process_group=0, pass_fds=files
        ) as process:
            assert process.stdout
            process.stdout.read()
            ready.set()
            status = process.wait()
        seconds = time.monotonic() - began
        logger.warning("%s ended with status %s after %.0f s. Restarting.", name, status, seconds)

    repeat_in_background(run, 1)
    return ready


def attach() -> None:
    """Tell the server that this process is ready, by closing its output, and end with it."""
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    threading.Thread(target=_exit_with_server, daemon=True).start()


def _exit_with_server() -> None:
    """The server holds our standard input open, so it closes however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
