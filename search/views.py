"""Searching outside a study: for researchers and, in the demo, for anyone."""

from functools import wraps
from secrets import token_hex
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required, login_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from jobs.access import View, researcher_required
from search.index.records import find_index
from search.models import Collection, ReadingListEntry
from search.pages.build import build_page
from search.pages.frame import Frame
from search.pages.render import render_page
from search.reading_list import export_response
from search.systems.current import current_system, staleness
from search.systems.settings import BUILT_IN_KINDS, SystemSettings
from search.systems.system import System
from search.topic_models.records import latest_model

# Indexing more papers than this takes too long for a request, and is left to a job.
_INDEXED_ON_REQUEST = 5000


def searcher_required(view: View) -> View:
    """Participants must not reach a system outside their study, so only the demo is open."""
    guarded = login_required(researcher_required(view))

    @login_not_required
    @wraps(view)
    def either(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return (view if settings.DEMO else guarded)(request, *args, **kwargs)

    return either


@searcher_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    """Straight to the collection searched last or, failing that, the newest with a model."""
    collections = list(Collection.objects.filter(size__gt=0).order_by("-pk"))
    if not collections:
        return render(request, "search/nothing_to_search.html")

    last = request.session.get("searched")
    collection = min(collections, key=lambda each: (each.pk != last, latest_model(each) is None))
    kind = "topics" if latest_model(collection) else "keyword"
    return redirect("search", collection.pk, kind)


@searcher_required
@require_safe
@never_cache
def search(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    system = _ready_system(collection, kind)
    context: dict[str, Any] = {"collection": collection, "kind": kind, "kinds": BUILT_IN_KINDS}
    if system is not None:
        page = build_page(system, request.GET)
        fragment = render_page(request, system, page, _frame(request, collection, kind))
        if request.headers.get("HX-Request"):
            return HttpResponse(fragment)
        context |= {"fragment": fragment, "staleness": staleness(collection, system)}

    context["collections"] = collections = Collection.objects.filter(size__gt=0).order_by("name")
    if len(collections) > 1 and request.session.get("searched") != pk:
        request.session["searched"] = pk
    return render(request, "search/search_page.html", context)


@searcher_required
@require_POST
def save(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    collection, system = _open(pk, kind)
    paper = request.POST.get("paper", "")
    if not system.holds(paper):
        raise Http404("The collection has no such paper.")

    if not request.user.is_authenticated:
        request.session.setdefault("reader", token_hex(16))
    if request.POST.get("saved") == "0":
        _entries(request, collection).filter(paper=paper).delete()
    else:
        reader = _reader(request)
        ReadingListEntry.objects.get_or_create(collection=collection, reader=reader, paper=paper)

    if request.headers.get("HX-Request"):
        return HttpResponse(status=204)
    back = request.POST.get("next", "")
    is_safe = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if is_safe else reverse("search", args=[pk, kind]))


@searcher_required
@require_safe
def export(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    collection, system = _open(pk, kind)
    return export_response(system, _saved(request, collection), request.GET.get("format", ""))


def _ready_system(collection: Collection, kind: str) -> System | None:
    if kind not in BUILT_IN_KINDS:
        raise Http404("There is no such system.")
    chosen = SystemSettings.model_validate({"kind": kind})
    if chosen.needs_model:
        is_ready = latest_model(collection) is not None
    else:
        is_ready = (
            0 < collection.size <= _INDEXED_ON_REQUEST or find_index(collection, "stem") is not None
        )
    return current_system(collection, chosen) if is_ready else None


def _open(pk: int, kind: str) -> tuple[Collection, System]:
    collection = get_object_or_404(Collection, pk=pk)
    if (system := _ready_system(collection, kind)) is None:
        raise Http404("This collection is not ready to be searched.")
    return collection, system


def _frame(request: HttpRequest, collection: Collection, kind: str) -> Frame:
    return Frame(
        saved=_saved(request, collection),
        save_url=reverse("search-save", args=[collection.pk, kind]),
        export_url=reverse("search-export", args=[collection.pk, kind]),
        trail_scope=f"{collection.key}/{kind}",
        is_sample=collection.is_sample,
    )


def _reader(request: HttpRequest) -> str:
    user = request.user
    return str(user.pk) if user.is_authenticated else request.session.get("reader", "")


def _entries(request: HttpRequest, collection: Collection) -> QuerySet[ReadingListEntry]:
    return ReadingListEntry.objects.filter(collection=collection, reader=_reader(request))


def _saved(request: HttpRequest, collection: Collection) -> list[str]:
    return list(_entries(request, collection).order_by("pk").values_list("paper", flat=True))
