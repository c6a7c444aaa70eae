"""Which run a browser holds. The key is in a cookie, so no address of a run is a secret."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from studies.database import plain_sql
from studies.models import Run, Study, Version

View = Callable[..., HttpResponse]

COOKIE_LIFE = timedelta(days=90)


def cookie_options() -> dict[str, Any]:
    return {"httponly": True, "samesite": "Lax", "secure": settings.SESSION_COOKIE_SECURE}


def run_cookie(study_id: int, mode: str) -> str:
    return f"run-{study_id}-{mode}"


def held_run(request: HttpRequest, study: Study, mode: str) -> Run | None:
    key = request.COOKIES.get(run_cookie(study.pk, mode), "")
    return study.runs.filter(mode=mode, key=key).first() if key and key.isprintable() else None


def enter(run: Run) -> HttpResponse:
    """Hand the run to this browser, and send it there."""
    response = redirect("run", run.pk)
    name = run_cookie(run.study_id, run.mode)
    response.set_cookie(name, run.key, max_age=COOKIE_LIFE, **cookie_options())
    return response


def public_view(view: View) -> View:
    return login_not_required(never_cache(view))


def run_view(*methods: str) -> Callable[[View], View]:
    """Turn `run_id` into the run, for the browser that holds it, in the study's language."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_run(request: HttpRequest, run_id: int, **arguments: Any) -> HttpResponse:
            run = plain_sql.fetch(Run, id=run_id) if run_id < 2**63 else None
            if run is None or not _holds(request, run):
                text = _("Open the link with which you joined the study, in the same browser.")
                return notice(request, _("This page belongs to another browser"), text, 404)

            run.version = cast(Version, plain_sql.fetch(Version, id=run.version_id))
            with translation.override(run.definition.language):
                return view(request, run, **arguments)

        return public_view(require_http_methods(list(methods))(with_run))

    return decorate


def notice(
    request: HttpRequest, title: str, text: str, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {"title": title, "text": text}
    return render(request, "studies/participant/notice.html", context, status=status)


def _holds(request: HttpRequest, run: Run) -> bool:
    key = request.COOKIES.get(run_cookie(run.study_id, run.mode), "")
    return constant_time_compare(key, run.key)
