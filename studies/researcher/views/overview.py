"""A study's front page, and its audit trail."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from studies import assignment
from studies.access import ANALYSTS, MEMBERS, role_of, study_for
from studies.models import Role
from studies.researcher import dashboard
from studies.researcher.scope import scope_context
from studies.researcher.views.versions import to_fix
from studies.versions import plan

AUDIT_PAGE_SIZE = 100


@never_cache
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, MEMBERS)
    if role_of(request.user, study) == Role.GRADER:
        return redirect("grading", slug)

    scope, context = scope_context(study, request.GET)
    if scope:
        fills = assignment.balance(scope.version, scope.mode)
        target = scope.version.definition.recruitment.target
        context |= {
            "funnel": dashboard.funnel(scope),
            "target": target,
            "fills": fills,
            "fullest": max(-(-target // len(fills)), *(f.completed + f.active for f in fills)),
            "under_way": dashboard.current_steps(scope, timezone.now()),
            "owed": dashboard.owed_time(scope),
        }
        if request.headers.get("HX-Target") == "dashboard":
            return render(request, "studies/researcher/_dashboard.html", context)

    planned = plan(study)
    context |= {"plan": planned, "to_fix": to_fix(planned.problems)}
    return render(request, "studies/researcher/overview.html", context)


def audit_trail(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    page = Paginator(study.audit_entries.all(), AUDIT_PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "studies/researcher/audit.html", {"study": study, "page": page})
