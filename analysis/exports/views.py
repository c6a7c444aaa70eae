"""Exports are built by a job, and audited when they are downloaded."""

from pathlib import Path

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from analysis import cache
from analysis.exports.builds import DOWNLOADS, product
from analysis.looks import record_export
from analysis.pages import frame, selection_for, start
from analysis.selection import Selection
from studies.access import OWNERS, require, role_of


@require_http_methods(["GET", "POST"])
@never_cache
def exports(request: HttpRequest, slug: str) -> HttpResponseBase:
    selection = selection_for(request, slug)
    if request.method == "POST":
        kind, with_ids = _choice(request, selection, request.POST)
        job, _ = start(
            request, selection, "analysis.export", "Export", kind=kind, with_ids=with_ids
        )
        return redirect(job)

    context = {"downloads": DOWNLOADS, "is_owner": role_of(request.user, selection.study) in OWNERS}
    if "build" in request.GET:
        kind, with_ids = _choice(request, selection, request.GET)
        file = _file(request, selection, kind, with_ids)
        if file is None:
            return _gone(request, selection)
        context["ready"] = {
            "name": selection.file_name(file.name),
            "size": file.stat().st_size,
            "with_ids": with_ids,
            "is_behind": file.parent.name != cache.key_of(selection),
            "query": ready_query(selection, kind, with_ids, file.parent.name),
        }
    return render(request, "analysis/report/exports.html", frame(selection) | context)


@require_GET
@never_cache
def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    selection = selection_for(request, slug)
    if "build" not in request.GET:
        return redirect("exports", slug)
    kind, with_ids = _choice(request, selection, request.GET)
    file = _file(request, selection, kind, with_ids)
    if file is None:
        return _gone(request, selection)

    record_export(selection, request.user, kind, with_ids)
    return FileResponse(
        file.open("rb"), as_attachment=True, filename=selection.file_name(file.name)
    )


def ready_query(selection: Selection, kind: str, with_ids: bool, key: str) -> str:
    return f"{selection.query_string}&kind={kind}{'&ids=on' * with_ids}&build={key}"


def _choice(request: HttpRequest, selection: Selection, fields: QueryDict) -> tuple[str, bool]:
    kind = fields.get("kind", "")
    if kind not in DOWNLOADS:
        raise Http404
    with_ids = "ids" in fields and DOWNLOADS[kind].can_identify
    if with_ids:
        require(request.user, selection.study, OWNERS)
    return kind, with_ids


def _file(request: HttpRequest, selection: Selection, kind: str, with_ids: bool) -> Path | None:
    folder = cache.find(selection, product(kind, with_ids), request.GET["build"])
    return folder / DOWNLOADS[kind].file if folder else None


def _gone(request: HttpRequest, selection: Selection) -> HttpResponseBase:
    messages.warning(request, "The data have changed since that file was made. Prepare it again.")
    return redirect(f"{reverse('exports', args=[selection.study.slug])}?{selection.query_string}")
