"""Reviewing and releasing the draft, and the versions that came of it."""

from functools import cache
from itertools import pairwise

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header

from studies import audit, lifecycle
from studies.access import ANALYSTS, OWNERS, study_for
from studies.definition import yaml_file
from studies.definition.base import Problem
from studies.definition.standard import with_standard
from studies.definition.templates import TEMPLATES, template_text
from studies.designs import sequences
from studies.models import Run
from studies.pinning import pins_of
from studies.researcher import drafts
from studies.researcher.builder.sections import Topic, topic_of
from studies.researcher.builder.sheet import sentence
from studies.researcher.changes import changes, pin_changes
from studies.researcher.views.feedback import reporting
from studies.researcher.wording import measure_labels
from studies.versions import plan


def to_fix(problems: list[Problem]) -> list[tuple[Topic, str]]:
    """For `_problems.html`."""
    return list(dict.fromkeys((topic_of(p.location), sentence(p.message)) for p in problems))


def release(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    if request.method == "POST":
        with reporting(request):
            if "pilot" in request.POST:
                version = lifecycle.start_pilot(study, request.user)
                messages.success(request, f"{version} is being piloted. Share the pilot's link.")
            else:
                basis = request.POST.get("basis", "")
                choice = {"on": True, "off": False}.get(request.POST.get("new_cohort", ""))
                version = drafts.release(study, request.user, basis, new_cohort=choice)
                messages.success(request, f"{version} is open to participants.")
            return redirect("study-recruitment", slug)

    review = drafts.review(study)
    context = {"study": study, "review": review, "to_fix": to_fix(review.plan.problems)}
    if not review.plan.problems:
        labels, count = measure_labels(with_standard(study.draft)), len(sequences(study.draft))
        live_runs = study.runs.filter(mode=Run.Mode.LIVE).exclude(sequence=None)
        cohort = study.live_version.cohort if study.live_version else 0
        context |= {
            "primary": [labels[name] for name in study.draft.primary],
            "sequence_count": count,
            "is_balanced": study.draft.recruitment.target % count == 0,
            "has_template_consent": study.draft.consent.text in _template_consent_texts(),
            "is_sample": any(pin.index.collection.is_sample for pin in review.plan.pins.values()),
            "systems": [(system, review.plan.pins[system.id]) for system in study.draft.systems],
            "left_behind": live_runs.filter(cohort=cohort).count(),
            "rejoined": live_runs.filter(cohort=review.plan.cohort).count(),
        }
    return render(request, "studies/researcher/release.html", context)


@cache
def _template_consent_texts() -> set[str]:
    return {yaml_file.parse(template_text(name)).consent.text for name in TEMPLATES}


def version_list(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    versions = study.history.annotate(
        live_runs=Count("runs", filter=Q(runs__mode=Run.Mode.LIVE)),
        pilot_runs=Count("runs", filter=Q(runs__mode=Run.Mode.PILOT)),
    )
    pins = {version: pins_of(version) for version in versions}
    differences = {
        new: (old, changes(old.definition, new.definition) + pin_changes(pins[old], pins[new]))
        for old, new in pairwise(versions)
    }
    rows = [(new, pins[new], *differences.get(new, (None, []))) for new in reversed(versions)]
    context = {"study": study, "rows": rows, "plan": plan(study)}
    return render(request, "studies/researcher/versions.html", context)


def download(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    study = study_for(request.user, slug, ANALYSTS)
    if number is None:
        name, text = slug, lifecycle.draft_as_yaml(study)
    else:
        version = get_object_or_404(study.history, number=number)
        name, text = f"{slug}-version-{number}", yaml_file.dump(version.definition)

    audit.record(study, request.user, "export.definition", version=number or "draft")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.yaml") or ""}
    return HttpResponse(text, content_type="application/yaml; charset=utf-8", headers=headers)
