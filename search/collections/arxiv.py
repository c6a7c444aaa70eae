"""Requests to arXiv's OAI-PMH service, made as politely as its terms ask."""

import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path

import httpx2

from jobs.errors import UserError
from search.readers.limits import MB

PAUSE_SECONDS = 3.0
TRIES = 6
TRIES_UNCONNECTED = 2
LONGEST_WAIT_SECONDS = 3600
REPLY_SECONDS = 600
REPLY_BYTES = 100 * MB
RESUME = "What was fetched is kept: start the same harvest again later to go on."


class _TryAgainError(Exception):
    def __init__(self, cause: str, wait: float = 0, tries: int = TRIES) -> None:
        self.cause, self.wait, self.tries = cause, wait, tries


class Client:
    """One connection, with a pause between requests. `stamp` carries it over to the next run."""

    def __init__(self, address: str, stamp: Path, on_wait: Callable[[str], None]) -> None:
        self.address, self.stamp, self.on_wait = address, stamp, on_wait
        self.http = httpx2.Client(
            headers={"User-Agent": "Berrypick OAI-PMH harvester"},
            timeout=httpx2.Timeout(120, connect=20),
            limits=httpx2.Limits(max_connections=1, keepalive_expiry=None),
            follow_redirects=True,
        )

    def close(self) -> None:
        self.http.close()

    def fetch(self, query: Mapping[str, str], target: Path) -> None:
        """Saves the reply, trying again while the trouble is of a kind that passes."""
        self._wait("")
        for attempt in range(1, TRIES + 1):
            try:
                self._request(query, target)
                return
            except _TryAgainError as trouble:
                self._hold_off(trouble.wait or PAUSE_SECONDS * 2**attempt)
                if attempt >= trouble.tries or trouble.wait > LONGEST_WAIT_SECONDS:
                    raise UserError(f"{trouble.cause}. {RESUME}") from None
                self._wait(f"{trouble.cause}; waiting to try again")

    def _request(self, query: Mapping[str, str], target: Path) -> None:
        try:
            with self.http.stream("GET", self.address, params=dict(query)) as reply:
                self._save(reply, target)  # An error's text too, or the connection is dropped.
                _check_status(reply)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            cause = f"{self.address} cannot be reached ({error})"
            raise _TryAgainError(cause, tries=TRIES_UNCONNECTED) from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, httpx2.TooManyRedirects) as error:
            raise UserError(f"{self.address} is not a usable address: {error}") from None
        except httpx2.RequestError as error:
            raise _TryAgainError(f"The connection to arXiv broke ({error})") from None
        finally:
            self._hold_off(PAUSE_SECONDS)

    def _save(self, reply: httpx2.Response, target: Path) -> None:
        deadline = time.monotonic() + REPLY_SECONDS
        with target.open("wb") as file:
            for chunk in reply.iter_bytes():
                file.write(chunk)
                self.on_wait("")
                if file.tell() > REPLY_BYTES:
                    raise UserError(f"A reply is over the limit of {REPLY_BYTES // MB} MB.")
                if time.monotonic() > deadline:
                    raise _TryAgainError("arXiv is answering too slowly")

    def _hold_off(self, seconds: float) -> None:
        self.stamp.write_text(str(time.time() + seconds))

    def _wait(self, reason: str) -> None:
        try:
            until = float(self.stamp.read_text())
        except (OSError, ValueError):
            return
        until = min(until, time.time() + LONGEST_WAIT_SECONDS)
        while (left := until - time.time()) > 0:
            self.on_wait(reason or ("Waiting, as arXiv has asked" if left > PAUSE_SECONDS else ""))
            time.sleep(min(left, 0.5))


def _check_status(reply: httpx2.Response) -> None:
    status = reply.status_code
    if status == 403:
        raise UserError(
            "arXiv refuses requests from this address (HTTP 403), so the harvest has stopped. "
            "Ask arXiv's help desk before trying again, or ingest the Kaggle snapshot instead."
        )
    if status == 429 or status >= 500:
        wait = _retry_after(reply.headers.get("Retry-After", ""))
        asked = f" and asks for a wait of {wait:,.0f} seconds" if wait else ""
        wait = wait and max(wait, PAUSE_SECONDS)
        raise _TryAgainError(f"arXiv is busy (HTTP {status}){asked}", wait)
    if status != 200:
        raise UserError(f"{reply.url.host} answered with HTTP {status}. {RESUME}")


def _retry_after(header: str) -> float:
    """The header is a number of seconds or a date."""
    if header.strip().isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else 0
