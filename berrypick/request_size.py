"""Only people who are signed in may send more than a form's worth of data."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat

from berrypick.error_pages import error_page

View = Callable[[HttpRequest], HttpResponse]


def limit_request_size(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit and not request.user.is_authenticated:
            detail = f"At most {filesizeformat(limit)} can be sent without signing in."
            return error_page(413, "That is too much to send", detail)
        return get_response(request)

    return middleware
