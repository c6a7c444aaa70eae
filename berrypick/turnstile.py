"""Lets quick requests run two at a time, without letting a slow one hold up the rest.

Many threads at once fight over Python's lock, often while holding SQLite's, and under load that
makes every request many times slower. Two suffice: one computes while the other awaits the disk.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

AT_ONCE = 2
# A request older than this is waiting for something, such as an outside search service.
SLOW_SECONDS = 0.1


class Turnstile:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._queue = threading.Lock()
        self._left = threading.Condition()
        self._slow_at: dict[int, float] = {}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._turn():
            return self._application(environ, start_response)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._queue, self._left:
            while (wait := self._seconds_until_room()) > 0:
                self._left.wait(wait)
            self._slow_at[threading.get_ident()] = time.monotonic() + SLOW_SECONDS
        try:
            yield
        finally:
            with self._left:
                del self._slow_at[threading.get_ident()]
                self._left.notify()

    def _seconds_until_room(self) -> float:
        newest = sorted(self._slow_at.values())[-AT_ONCE:]
        return newest[0] - time.monotonic() if len(newest) == AT_ONCE else 0
