"""The topic browser."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from jobs.access import researcher_required
from jobs.errors import UserError
from search.models import TopicModel
from search.pages.typesetting import typeset
from search.topic_models import browsing, records
from search.topic_models.forms import BrowsingForm
from search.topic_models.views.models import get_model, render_tab

_TOPICS_PER_PAGE = 100


@researcher_required
def topic_list(request: HttpRequest, pk: int) -> HttpResponse:
    record, form = get_model(pk), BrowsingForm(request.GET)
    words, order, relevance = form.choices()
    ordered = browsing.order_topics(record, words, order)
    page = Paginator(ordered, _TOPICS_PER_PAGE).get_page(request.GET.get("page"))
    return render_tab(
        request,
        record,
        "topics",
        tab="topics",
        form=form,
        relevance=relevance,
        page=page,
        topics=browsing.summarise_topics(record, 10, relevance, page),
        largest=float(record.open().shares.max()),
    )


@researcher_required
def topic_detail(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    record = _model_with_topic(pk, number)
    _, _, relevance = BrowsingForm(request.GET).choices()
    detail = browsing.describe_topic(record, number - 1, relevance=relevance)
    return render_tab(
        request,
        record,
        "topic",
        tab="topics",
        detail=detail,
        topic=detail.summary,
        relevance=relevance,
        own_label=record.names.get(str(number - 1), ""),
        automatic_label=record.open().labels[number - 1],
    )


@require_POST
@researcher_required
def edit_topic(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    record = _model_with_topic(pk, number)
    try:
        if "label" in request.POST:
            records.rename_topic(record, number - 1, request.POST["label"])
        if "hidden" in request.POST:
            records.hide_topic(record, number - 1, request.POST["hidden"] == "yes")
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "Saved. Open studies keep the topics as they were.")
    return redirect("topic-detail", pk, number)


@researcher_required
def paper(request: HttpRequest, pk: int) -> HttpResponse:
    record, wanted = get_model(pk), request.GET.get("id", "")
    if not wanted:
        return render_tab(request, record, "paper", tab="paper")
    try:
        doc = browsing.find_paper(record, wanted)
    except UserError as error:
        return render_tab(request, record, "paper", tab="paper", wanted=wanted, problem=error)
    found = record.index.open().paper(doc)
    return render_tab(
        request,
        record,
        "paper",
        tab="paper",
        wanted=wanted,
        paper=found,
        title=typeset(found.title or found.id),
        abstract=typeset(found.abstract),
        mixture=browsing.paper_mixture(record, doc),
        held_out=doc in record.open().diagnostic("held_out"),
    )


def _model_with_topic(pk: int, number: int) -> TopicModel:
    record = get_model(pk)
    if not 1 <= number <= record.n_topics:
        raise Http404
    return record
