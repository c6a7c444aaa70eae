"""Housekeeping that repeats for as long as a server or a worker runs."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from django.db import connection

from jobs.outage import storage_problem

logger = logging.getLogger(__name__)


def repeat(chore: Callable[[], object], seconds: float) -> NoReturn:
    """Run `chore` for ever, outlasting its failures and a database that is away."""
    while True:
        try:
            chore()
        except Exception as error:
            problem = storage_problem(error)
            logger.error("%s Trying again.", problem or "A chore failed.", exc_info=not problem)
            connection.close()
            time.sleep(1)
        time.sleep(seconds)


def repeat_in_background(chore: Callable[[], object], seconds: float) -> None:
    threading.Thread(target=repeat, args=[chore, seconds], daemon=True).start()
