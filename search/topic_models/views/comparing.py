"""A collection's models side by side."""

from datetime import timedelta

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from jobs.access import researcher_required
from jobs.models import Job
from search.models import Collection, TopicModel
from search.topic_models.records import latest_model, models_of


@researcher_required
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    from search.topic_models.comparison import compare_models  # Slow to import.

    collection = get_object_or_404(Collection, pk=pk)
    # Before the models: one that finishes in between is then shown twice rather than missed.
    jobs = _jobs_to_show(collection)
    records = list(models_of(collection).order_by("kind", "n_topics", "pk"))
    comparison = compare_models(_ticked(request, records))
    scores = {score.record: score for score in comparison.scores}
    context = {
        "collection": collection,
        "comparison": comparison,
        "rows": [(record, scores.get(record)) for record in records],
        "in_use": latest_model(collection),
        **_job_context(jobs),
    }
    return render(request, "search/topic_models/compare.html", context)


@researcher_required
def training_jobs(request: HttpRequest, pk: int) -> HttpResponse:
    """Polled while models train. The page reloads whenever one of them ends."""
    collection = get_object_or_404(Collection, pk=pk)
    context = {"collection": collection, **_job_context(_jobs_to_show(collection))}
    if request.GET.get("unfinished") != context["unfinished"]:
        return HttpResponseClientRefresh()
    return render(request, "search/topic_models/_jobs.html", context)


@researcher_required
def plot(request: HttpRequest, pk: int) -> HttpResponse:
    from search.topic_models.comparison import compare_models
    from search.topic_models.plots import plot_comparison

    records = _ticked(request, list(models_of(get_object_or_404(Collection, pk=pk))))
    if not records:
        raise Http404
    return HttpResponse(plot_comparison(compare_models(records)), content_type="image/svg+xml")


def _ticked(request: HttpRequest, records: list[TopicModel]) -> list[TopicModel]:
    ticked = request.GET.getlist("model")
    return [record for record in records if str(record.pk) in ticked] or records


def _jobs_to_show(collection: Collection) -> list[Job]:
    """Training that is under way, or has failed lately."""
    failed = Q(status=Job.Status.FAILED, finished__gt=timezone.now() - timedelta(hours=1))
    jobs = Job.objects.filter(name="search.train", arguments__collection_id=collection.pk)
    return list(jobs.filter(Q(status__in=Job.UNFINISHED) | failed).order_by("pk"))


def _job_context(jobs: list[Job]) -> dict[str, object]:
    return {"jobs": jobs, "unfinished": "-".join(str(j.pk) for j in jobs if not j.is_finished)}
