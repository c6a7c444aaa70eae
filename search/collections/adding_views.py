"""The pages that start an ingest or a harvest."""

from dataclasses import asdict
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from jobs.access import researcher_required
from jobs.errors import UserError
from jobs.queue import enqueue
from search.collections import uploads
from search.collections.forms import HarvestForm, ReadingForm, UploadForm
from search.collections.harvest import Request
from search.collections.selection import Filters
from search.models import Collection


@researcher_required
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(initial=request.GET.dict())
    if request.method == "POST":
        form = UploadForm(request.POST, request.FILES)
    if form.is_valid():
        data = form.cleaned_data
        saved = uploads.save_upload(data["name"], data["language"], data["exports"])
        return redirect("upload-preview", UUID(saved.token))

    context = {"form": form, "names": _names(), "size_limit": settings.MAX_UPLOAD_SIZE}
    return render(request, "search/collections/upload.html", context)


@researcher_required
def preview(request: HttpRequest, token: UUID) -> HttpResponse:
    try:
        saved = uploads.find_upload(token.hex)
    except UserError as error:
        messages.warning(request, str(error))
        return redirect("collection-list")
    action = request.POST.get("action")
    if action == "discard":
        saved.discard()
        return redirect("collection-list")

    form = ReadingForm(request.POST)
    is_valid = form.is_valid()
    previews = uploads.preview(saved, form.options())
    if action == "add" and is_valid and not any(shown.is_refused for shown in previews):
        return _start_ingest(request, saved, form)

    columns = list(dict.fromkeys(name for shown in previews for name in shown.columns))
    form.offer_columns(columns)
    context = {
        "upload": saved,
        "exists": saved.name in _names(),
        "previews": previews,
        "may_be_more": len(previews) == uploads.FILES_PREVIEWED,
        "form": form,
        "has_columns": bool(columns),
        "show_columns": form.options().columns or any(shown.needs_columns for shown in previews),
        "is_refused": any(shown.is_refused for shown in previews),
    }
    return render(request, "search/collections/preview.html", context)


def _start_ingest(request: HttpRequest, saved: uploads.Upload, form: ReadingForm) -> HttpResponse:
    data = form.cleaned_data
    job = enqueue(
        "search.ingest",
        f"Add papers to {saved.name}",
        request.user,
        token=saved.token,
        options=asdict(form.options()),
        filters=asdict(Filters.typed(data["categories"], data["since"], data["until"])),
    )
    return redirect(job)


@researcher_required
def harvest(request: HttpRequest) -> HttpResponse:
    form = HarvestForm(request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        data = form.cleaned_data
        since, until = str(data["since"] or ""), str(data["until"] or "")
        wanted = Request(data["set"], since, until, data["limit"] or 0)
        title = f"Harvest {wanted.set} into {data['name']}"
        job = enqueue(
            "search.harvest", title, request.user, name=data["name"], request=asdict(wanted)
        )
        return redirect(job)
    return render(request, "search/collections/harvest.html", {"form": form, "names": _names()})


def _names() -> list[str]:
    return list(Collection.objects.values_list("name", flat=True))
