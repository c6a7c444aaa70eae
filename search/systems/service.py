"""The client for a researcher's own search service. docs/reference/systems.md has the protocol."""

import json
import socket
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jobs.errors import UserError

MAX_REPLY_BYTES = 1_000_000
_HEADERS = {"Content-Type": "application/json", "Accept": "application/json"}


class ServiceError(UserError):
    """The service was not called, or did not answer as the protocol asks."""


class Result(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(max_length=500, pattern=r"^[^\x00]+$")
    reason: str | None = Field(None, pattern=r"^[^\x00]*$")


class Reply(BaseModel):
    results: list[Result]
    total: int | None = Field(None, ge=0, le=10**12)


def check_host(url: str) -> None:
    """Refuse an address unless the operator has listed its host, alone or with its port."""
    address = urlsplit(url)
    host = address.hostname or ""
    host = f"[{host}]" if ":" in host else host
    port = address.port or (443 if address.scheme == "https" else 80)
    if not {host, f"{host}:{port}"} & {entry.lower() for entry in settings.SEARCH_HOSTS}:
        raise ServiceError(
            f"{host}:{port} is not a listed search host. "
            "Ask the operator to add it to BERRYPICK_SEARCH_HOSTS."
        )


def ask(url: str, request: dict[str, Any], timeout: float) -> Reply:
    check_host(url)
    deadline = time.monotonic() + timeout
    try:
        body = _post(urlsplit(url), json.dumps(request).encode(), deadline)
    except (OSError, HTTPException, UnicodeError) as error:
        if time.monotonic() >= deadline:
            raise ServiceError(f"The service did not answer within {timeout:g} s.") from error
        raise ServiceError(f"The service could not be reached: {error!r}.") from error

    try:
        return Reply.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "reply"
        raise ServiceError(f"The service's reply is malformed: {place}: {first['msg']}.") from error


def _post(address: SplitResult, body: bytes, deadline: float) -> bytes:
    """One request on one connection. `http.client` follows no redirect and uses no proxy."""
    connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
    target = (address.path or "/") + (f"?{address.query}" if address.query else "")
    with closing(connect(address.netloc, timeout=deadline - time.monotonic())) as connection:
        connection.connect()
        # A socket's timeout restarts with every byte, so a reply that drips needs cutting off.
        alarm = threading.Timer(deadline - time.monotonic(), _hang_up, [connection.sock])
        alarm.start()
        try:
            connection.request("POST", target, body, _HEADERS)
            with connection.getresponse() as response:
                if response.status != 200:
                    raise ServiceError(f"The service answered with status {response.status}.")
                reply = response.read(MAX_REPLY_BYTES + 1)
        finally:
            alarm.cancel()

    if time.monotonic() >= deadline:
        raise TimeoutError
    if len(reply) > MAX_REPLY_BYTES:
        raise ServiceError(f"The service's reply is larger than {MAX_REPLY_BYTES:,} bytes.")
    return reply


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
