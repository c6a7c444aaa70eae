"""The pages that show collections and what each ingest did, and the one that deletes them."""

from dataclasses import dataclass
from itertools import islice

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from jobs.access import researcher_required
from jobs.errors import UserError
from search.collections import catalogue
from search.collections.storage import json_lines, read_papers
from search.collections.summary import LABELS, Note
from search.models import Collection, IngestRecord

PAPERS_SHOWN = 5
CATEGORIES_SHOWN = 10
INGESTS_SHOWN = 20
NOTES_ON_A_PAGE = 100
# What most needs a look comes first.
ATTENTION = ("skipped", "warnings", "duplicates", "updated", "deleted", "added")


@dataclass(frozen=True)
class YearBar:
    """Positions are in years from the left, and in hundredths of the height from the top."""

    year: int
    papers: int
    left: int
    top: int
    height: int


@researcher_required
def collection_list(request: HttpRequest) -> HttpResponse:
    collections = Collection.objects.defer("categories")
    return render(request, "search/collections/list.html", {"collections": collections})


@researcher_required
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    bars = _year_bars(collection)
    context = {
        "collection": collection,
        "bars": bars,
        "span": bars[-1].left + 1 if bars else 0,
        "busiest": max(bars, key=lambda bar: bar.papers, default=None),
        "undated": collection.size - sum(bar.papers for bar in bars),
        "categories": collection.categories[:CATEGORIES_SHOWN],
        "more_categories": collection.categories[CATEGORIES_SHOWN:],
        "papers": list(islice(read_papers(collection), PAPERS_SHOWN)),
        "ingests": collection.ingests.defer("notes")[:INGESTS_SHOWN],
    }
    return render(request, "search/collections/detail.html", context)


def _year_bars(collection: Collection) -> list[YearBar]:
    most = max((papers for _, papers in collection.years), default=1)
    bars = []
    for year, papers in collection.years:
        height = max(1, round(100 * papers / most))
        bars.append(YearBar(year, papers, year - collection.years[0][0], 100 - height, height))
    return bars


@researcher_required
def download(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    disposition = content_disposition_header(True, f"{collection.name}.jsonl")
    return StreamingHttpResponse(
        json_lines(collection),
        content_type="application/jsonl; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


@researcher_required
def ingest_detail(request: HttpRequest, pk: int, ingest_id: int) -> HttpResponse:
    record = get_object_or_404(IngestRecord, collection=pk, pk=ingest_id)
    listed = [outcome for outcome in ATTENTION if record.notes.get(outcome)]
    shown = request.GET.get("show", "")
    if shown not in listed:
        shown = listed[0] if listed else ""

    notes = [Note(*note) for note in record.notes.get(shown, [])]
    context = {
        "record": record,
        "collection": record.collection,
        "tabs": [(key, LABELS[key], record.counts[key]) for key in LABELS if key in listed],
        "shown": shown,
        "page": Paginator(notes, NOTES_ON_A_PAGE).get_page(request.GET.get("page")),
        "unlisted": record.counts.get(shown, 0) - len(notes),
    }
    return render(request, "search/collections/ingest.html", context)


@researcher_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    if request.method == "POST":
        try:
            catalogue.delete_collection(collection)
        except UserError as error:
            messages.error(request, str(error))
            return redirect("collection-detail", pk)
        messages.success(request, f"{collection.name} is deleted.")
        return redirect("collection-list")

    context = {"collection": collection, "in_use": catalogue.is_in_use(collection)}
    return render(request, "search/collections/delete.html", context)
