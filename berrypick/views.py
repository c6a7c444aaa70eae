"""The front page, the demo's report, and the health check."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from analysis.report.builds import build_report
from analysis.report.views import one_file_response
from analysis.selection import select
from search.models import Collection
from studies.models import Study


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and not request.user.is_staff:
        return redirect("study-list")

    study = Study.objects.filter(slug=settings.DEMO).first() if settings.DEMO else None
    collection = study and Collection.objects.filter(name=study.draft.collection).first()
    return render(request, "home.html", {"study": study, "collection": collection})


@login_not_required
@require_safe
def demo_report(request: HttpRequest) -> HttpResponse:
    """Simulated data only, and only in the demo, so it needs no sign-in."""
    selection = select(get_object_or_404(Study, slug=settings.DEMO), "simulated")
    return one_file_response(selection, build_report(selection, is_withheld=False))


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """A database that is away makes this fail like any page, with status 503."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return JsonResponse({"status": "ok"})
