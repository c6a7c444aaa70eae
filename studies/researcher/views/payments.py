"""Who is to be paid, and forgetting who they were afterwards. For owners only."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from search.spreadsheets import csv_download
from studies import audit, erasure
from studies.access import OWNERS, study_for
from studies.models import Run
from studies.researcher import participants

PAGE_SIZE = 500


@never_cache
def payments(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    if request.method == "POST":
        paid = "unpaid" not in request.POST
        ids = [
            int(text) for text in request.POST.getlist("run") if text.isdecimal() and len(text) < 18
        ]
        count = participants.mark_paid(study, request.user, ids, paid=paid)
        state = "paid" if paid else "unpaid"
        messages.success(request, f"{count} run{pluralize(count)} newly marked as {state}.")
        return redirect(request.get_full_path())

    runs = participants.payable_runs(study)
    due = runs.filter(status=Run.Status.COMPLETED, paid_at=None)
    named = runs.exclude(recruitment_id="")
    context = {
        "study": study,
        "page": Paginator(runs, PAGE_SIZE).get_page(request.GET.get("page")),
        "due": due.count(),
        "prolific_ids": list(
            (due & named).filter(channel="prolific").values_list("recruitment_id", flat=True)
        ),
        "named": named.count(),
        "named_paid": named.exclude(paid_at=None).count(),
        "named_links": study.personal_links.exclude(recruitment_id="").exists(),
    }
    return render(request, "studies/researcher/payments.html", context)


@never_cache
def download(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    study = study_for(request.user, slug, OWNERS)
    audit.record(study, request.user, "export.payments")
    return csv_download(f"{slug}-payments.csv", list(participants.payment_rows(study)))


@require_POST
def purge(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    count = erasure.purge_recruitment_ids(study, request.user, only_paid="all" not in request.POST)
    messages.success(request, f"{count} recruitment id{pluralize(count)} erased.")
    return redirect("study-payments", slug)
