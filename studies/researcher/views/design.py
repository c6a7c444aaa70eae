"""The sequences, how full they are, and previews of them."""

from itertools import zip_longest

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from studies import assignment
from studies.access import ANALYSTS, study_for
from studies.designs import balanced_sizes, sequences
from studies.participant.entry import preview_response
from studies.researcher.balance import tallies
from studies.researcher.scope import scope_context
from studies.researcher.views.feedback import cleaned, reporting
from studies.researcher.views.versions import to_fix
from studies.researcher.wording import DESIGNS
from studies.versions import plan


class PreviewForm(forms.Form):
    sequence = forms.IntegerField()


def design(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    scope, context = scope_context(study, request.GET)
    problems = plan(study).problems
    drafted = () if problems else sequences(study.draft)
    context["to_fix"] = to_fix(problems)

    if scope or drafted:
        definition = scope.version.definition if scope else study.draft
        shown = sequences(definition)
        fills = assignment.balance(scope.version, scope.mode) if scope else []
        people = {fill.sequence: fill.completed + fill.active for fill in fills}
        target = definition.recruitment.target
        context |= {
            "design": DESIGNS[definition.design],
            "target": target,
            "is_balanced": target % len(shown) == 0,
            "sizes": balanced_sizes(definition),
            "rows": list(zip_longest(shown, fills)),
            "fullest": max([-(-target // len(shown)), *people.values()]),
            "can_preview": shown == drafted,
            "draft_rows": [(sequence, None) for sequence in drafted if shown != drafted],
            "has_people": any(people.values()),
            "tallies": tallies(
                definition, people if any(people.values()) else dict.fromkeys(shown, 1)
            ),
        }
    return render(request, "studies/researcher/design.html", context)


@require_POST
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    with reporting(request):
        return preview_response(request, study, cleaned(PreviewForm(request.POST))["sequence"])
    return redirect("study-design", slug)
