"""The report's page. It is built by a job, and shown from the cache."""

from pathlib import Path

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from analysis import cache
from analysis.looks import record_comparisons_shown
from analysis.pages import frame, selection_for, start
from analysis.report.builds import product, report_key
from analysis.report.standalone import as_one_file, content_policy, read_body
from analysis.selection import Selection


@require_GET
@never_cache
def report(request: HttpRequest, slug: str) -> HttpResponse:
    """Shows the current report, or the one build that `build` names, saying if it is behind."""
    selection = selection_for(request, slug)
    current = report_key(selection)
    key = request.GET.get("build", current)
    is_withheld = _is_withheld(request, selection)
    folder = cache.find(selection, product(is_withheld), key)
    if folder is None and "build" in request.GET:
        return redirect(f"{request.path}?{selection.query_string}")
    if folder is None:
        return _build(request, selection, is_withheld)

    context = {
        "body": read_body(folder),
        "is_withheld": is_withheld,
        "is_behind": key != current,
        "build_query": build_query(selection, is_withheld, key),
    }
    return render(request, "analysis/report/page.html", frame(selection) | context)


@require_POST
def look(request: HttpRequest, slug: str) -> HttpResponse:
    return _build(request, selection_for(request, slug), is_withheld=False)


@require_GET
@never_cache
def report_file(request: HttpRequest, slug: str) -> HttpResponse:
    selection = selection_for(request, slug)
    name = product(_is_withheld(request, selection))
    folder = cache.find(selection, name, request.GET.get("build") or report_key(selection))
    if folder is None:
        return redirect(f"{reverse('report', args=[slug])}?{selection.query_string}")
    return one_file_response(selection, folder)


def one_file_response(selection: Selection, folder: Path) -> HttpResponse:
    """Its styles are inline, which the site's policy forbids, so it carries its own."""
    response = HttpResponse(as_one_file(selection, folder))
    response["Content-Security-Policy"] = f"{content_policy()}; frame-ancestors 'none'"
    disposition = content_disposition_header(False, selection.file_name("report.html"))
    response["Content-Disposition"] = disposition or ""
    return response


def build_query(selection: Selection, is_withheld: bool, key: str) -> str:
    return f"{selection.query_string}&show={product(is_withheld)}&build={key}"


def _is_withheld(request: HttpRequest, selection: Selection) -> bool:
    """A build with comparisons exists only once a look is on record, so a link may name it."""
    if "build" in request.GET:
        return request.GET.get("show") != product(is_withheld=False)
    return selection.is_recruiting


@transaction.atomic
def _build(request: HttpRequest, selection: Selection, is_withheld: bool) -> HttpResponse:
    job, is_new = start(request, selection, "analysis.report", "Report", is_withheld=is_withheld)
    if is_new and not is_withheld:
        record_comparisons_shown(selection, request.user)
    return redirect(job)
