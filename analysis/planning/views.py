from uuid import UUID

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.planning.forms import CompareForm, PowerForm
from analysis.planning.requests import Request, discard_old_requests, save_request
from jobs.queue import enqueue


def power(request: HttpRequest, token: UUID | None = None) -> HttpResponse:
    return _page(request, token, "power", "Plan a sample size", PowerForm)


def compare(request: HttpRequest, token: UUID | None = None) -> HttpResponse:
    return _page(request, token, "compare", "Compare systems", CompareForm)


def _page(
    request: HttpRequest, token: UUID | None, page: str, title: str, form_class: type[Form]
) -> HttpResponse:
    discard_old_requests()
    user_id = request.user.pk or 0
    answer = Request(user_id, token.hex).answer() if token and not request.POST else {}
    form = form_class(request.POST or None, request.FILES or None, initial=answer.get("fields"))
    if form.is_valid():
        fields = form.cleaned_data
        saved = save_request(user_id, fields.pop("file"))
        arguments = {"page": page, "token": saved.token, "fields": fields}
        return redirect(enqueue("analysis.planning", title, request.user, **arguments))
    return render(request, f"analysis/planning/{page}.html", {"form": form, "answer": answer})
