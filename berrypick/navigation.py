"""The links across the top of researchers' pages."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool


def navigation(request: HttpRequest) -> dict[str, Callable[[], list[Link]]]:
    """A context processor. The links are made only for pages that show them."""
    return {"navigation": lambda: _links(request)}


def _links(request: HttpRequest) -> list[Link]:
    member, researcher = request.user.is_authenticated, request.user.is_staff
    sections = [
        ("Studies", "study-list", member),
        ("Collections", "collection-list", researcher),
        ("Search", "search-home", researcher or settings.DEMO),
        ("Plan", "power", member),
        ("Compare", "compare", member),
        ("Jobs", "job-list", member),
    ]
    urls = {label: reverse(route) for label, route, shown in sections if shown}
    return [Link(label, url, request.path.startswith(url)) for label, url in urls.items()]
