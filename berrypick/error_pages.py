"""What people see when a request fails. Nothing here may touch the database."""

import sys

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from jobs.outage import storage_problem


def error_page(status: int, title: str, detail: str) -> HttpResponse:
    html = render_to_string("error.html", {"title": title, "detail": detail})
    return HttpResponse(html, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_page(413, _("That is too much to send"), _("Go back and shorten it."))
    detail = _("The server does not answer to this address, or could not read what was sent.")
    return error_page(400, _("That request was not understood"), detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = str(exception) or _("Your account does not have access to this page.")
    return error_page(403, _("Not allowed"), detail)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("Go back, reload the page and send it again. This site needs cookies.")
    return error_page(403, _("That form has expired"), detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("Check the address. If you followed a link, it may no longer be in use.")
    return error_page(404, _("Page not found"), detail)


def server_error(request: HttpRequest) -> HttpResponse:
    safe = _("Everything that was already saved is safe. Wait a moment, then reload this page.")
    if problem := storage_problem(sys.exception()):
        response = error_page(503, _("The server cannot save just now"), f"{problem} {safe}")
        response["Retry-After"] = "5"
        return response
    return error_page(500, _("Something went wrong on our side"), safe)
