"""The templates of search pages.

They alone are Jinja's, not Django's: a page of results fills in some three hundred values, and
Django's engine spent longer on that than ranking did. `makemessages` finds `_("...")` in both.
"""

from collections.abc import Callable
from functools import cache

from django.utils.translation import get_language, gettext, ngettext
from jinja2 import Environment, PackageLoader


def translator() -> Callable[[str], str]:
    """`gettext` for the active language. It remembers, as each call searches every catalogue."""
    return _translator(get_language())


@cache
def _translator(language: str) -> Callable[[str], str]:
    return cache(gettext)


def n_papers(count: int) -> str:
    return ngettext("%(count)s paper", "%(count)s papers", count) % {"count": f"{count:,}"}


def n_topics(count: int) -> str:
    return ngettext("%(count)s topic", "%(count)s topics", count) % {"count": f"{count:,}"}


TEMPLATES = Environment(
    loader=PackageLoader("search.pages"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(n_papers=n_papers, n_topics=n_topics)
