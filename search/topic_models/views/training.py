"""Choosing settings and a stop list, and starting the jobs."""

from base64 import b64encode
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from jobs.access import researcher_required
from jobs.queue import enqueue
from lda.text.stop_words import filler_words
from search.index.records import current_index, find_index
from search.models import Collection, TopicModel
from search.topic_models.forms import TrainingForm
from search.topic_models.records import models_of
from search.topic_models.settings import MAX_TOPICS, TrainingSettings

# A larger collection takes too long to index within a request.
_INDEXED_AT_ONCE = 5000


@researcher_required
def train(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    settings = _starting_settings(collection, request.GET.get("like", ""))
    initial = {"topics": _counts_to_try(collection)} if "several" in request.GET else {}
    data = request.POST if request.method == "POST" else None
    form = TrainingForm(data, settings, collection.size, **initial)

    if form.is_valid():
        if "preview" not in request.POST:
            return _start(request, collection, form.plans)
        settings = form.plans[0]
    context = {"collection": collection, "form": form, **_vocabulary(collection, settings)}
    return render(request, "search/topic_models/train.html", context)


@require_POST
@researcher_required
def build_index(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    normalization = "lemma" if request.POST.get("normalization") == "lemma" else "stem"
    title = f"Count the words of {collection.name}"
    return redirect(
        enqueue("search.index", title, request.user, collection_id=pk, normalization=normalization)
    )


def _start(
    request: HttpRequest, collection: Collection, plans: list[TrainingSettings]
) -> HttpResponse:
    """One job for each model, so that several workers can share them."""
    with transaction.atomic():
        jobs = [
            enqueue(
                "search.train",
                f"Train {plan.for_size(collection.size).topics} topics "
                f"({TopicModel.Kind(plan.model).label}) on {collection.name}",
                request.user,
                collection_id=collection.pk,
                settings=plan.model_dump(mode="json"),
                for_search=len(plans) == 1,
            )
            for plan in plans
        ]
    return redirect(jobs[0]) if len(jobs) == 1 else redirect("model-list", collection.pk)


def _starting_settings(collection: Collection, like: str) -> TrainingSettings:
    """All the settings of the model named, or else the word lists of the last one."""
    rows = models_of(collection)
    if named := next((row for row in rows if str(row.pk) == like), None):
        return TrainingSettings(**named.settings)
    last = rows.first()
    lists = {name: last.settings[name] for name in ("stop_words", "keep_words")} if last else {}
    return TrainingSettings(**lists)


def _counts_to_try(collection: Collection) -> str:
    usual = TrainingSettings().for_size(collection.size).topics or 2
    counts = {min(max(round(usual * factor), 2), MAX_TOPICS) for factor in (0.25, 0.5, 1, 2)}
    return ", ".join(map(str, sorted(counts)))


def _vocabulary(collection: Collection, settings: TrainingSettings) -> dict[str, Any]:
    # SciPy and matplotlib would slow the server's start.
    from search.topic_models.plots import plot_word_counts
    from search.topic_models.word_counts import WordCounts

    context: dict[str, Any] = {"filler": sorted(filler_words(collection.language))}
    small = 0 < collection.size <= _INDEXED_AT_ONCE
    if index := (current_index if small else find_index)(collection, settings.normalization):
        words = WordCounts.of(index.open(), settings)
        context |= {"words": words, "plot": b64encode(plot_word_counts(words)).decode()}
    return context
