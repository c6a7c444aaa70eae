"""One model: its quality, its downloads, and choosing or deleting it."""

import tempfile
from typing import Any

from django.contrib import messages
from django.http import (
    FileResponse,
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    StreamingHttpResponse,
)
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from jobs.access import researcher_required
from jobs.errors import UserError
from search.models import TopicModel
from search.topic_models import records
from search.topic_models.arguments import training_command
from search.topic_models.browsing import describe_areas, emptiness_warning, summarise_topics

_EXTREMES = 5


def get_model(pk: int) -> TopicModel:
    return get_object_or_404(TopicModel.objects.select_related("index__collection"), pk=pk)


def render_tab(
    request: HttpRequest, record: TopicModel, template: str, **context: Any
) -> HttpResponse:
    context |= {
        "record": record,
        "collection": record.collection,
        "in_use": records.latest_model(record.collection) == record,
        "warning": emptiness_warning(record),
    }
    return render(request, f"search/topic_models/{template}.html", context)


@researcher_required
def quality(request: HttpRequest, pk: int) -> HttpResponse:
    record = get_model(pk)
    topics = sorted(summarise_topics(record), key=lambda topic: -topic.coherence)
    n = min(_EXTREMES, len(topics) // 2)
    return render_tab(
        request,
        record,
        "quality",
        tab="quality",
        extremes={"Most coherent": topics[:n], "Least coherent": topics[::-1][:n]},
        areas=describe_areas(record),
        command=training_command(record),
        n_terms=len(record.open().terms),
        n_held_out=len(record.open().diagnostic("held_out")),
    )


@researcher_required
def download_list(request: HttpRequest, pk: int) -> HttpResponse:
    return render_tab(request, get_model(pk), "downloads", tab="downloads")


@researcher_required
def download(request: HttpRequest, pk: int, name: str) -> HttpResponseBase:
    # SciPy and matplotlib would slow the server's start.
    from search.topic_models import downloads, plots

    record, filename = get_model(pk), f"model-{pk}-{name}"
    if name == downloads.TRACE_PLOT:
        return HttpResponse(plots.plot_trace(record.open()), content_type="image/svg+xml")
    if name == downloads.ARRAYS:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        downloads.write_arrays(record, file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=filename)
    if name not in downloads.TABLES:
        raise Http404
    return StreamingHttpResponse(
        downloads.TABLES[name](record),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
    )


@require_POST
@researcher_required
def use(request: HttpRequest, pk: int) -> HttpResponse:
    record = get_model(pk)
    records.choose_model(record)
    messages.success(request, f"Search now uses model {pk}. Open studies keep their own.")
    return redirect(record)


@require_POST
@researcher_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    record = get_model(pk)
    try:
        records.delete_model(record)
    except UserError as error:
        messages.error(request, str(error))
        return redirect("model-quality", pk)
    messages.success(request, f"Model {pk} is deleted.")
    return redirect("model-list", record.collection.pk)
