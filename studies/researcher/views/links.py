"""Addresses that a researcher passes on to other people."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest


def full_url(request: HttpRequest, path: str) -> str:
    """With the public address, even if the researcher has come in by another."""
    # The path is joined as it is: encoding it would break Prolific's placeholders.
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + path


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
