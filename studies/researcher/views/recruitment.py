"""The links by which people join."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from search.spreadsheets import csv_download
from studies import audit
from studies.access import OWNERS, study_for
from studies.models import PersonalLink, Run, Study
from studies.participant.entry import join_url
from studies.researcher.views.feedback import reporting
from studies.researcher.views.links import full_url, is_local
from studies.researcher.wording import WAYS_OUT
from studies.runs import oversight
from studies.runs.outcomes import completion_code

PAGE_SIZE = 50


class PeopleForm(forms.Form):
    people = forms.CharField(
        label="People to invite",
        help_text="A name, an email address or a number on each line. Only owners see these.",
        widget=forms.Textarea({"rows": 3}),
    )


@never_cache
def recruitment(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    form = PeopleForm(request.POST or None)
    if form.is_valid():
        with reporting(request):
            people = form.cleaned_data["people"].splitlines()
            count = len(oversight.create_personal_links(study, request.user, people))
            messages.success(request, f"{count} new link{pluralize(count)}; nobody gets a second.")
            return redirect("study-recruitment", slug)

    definition = study.live_version.definition if study.live_version else study.draft
    page = Paginator(study.personal_links.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    open_link = full_url(request, join_url(study))
    context = {
        "study": study,
        "channels": definition.recruitment.channels,
        "is_local": is_local(open_link),
        "open_link": open_link,
        "prolific_link": full_url(request, join_url(study, prolific=True)),
        "lab_link": full_url(request, join_url(study, lab=True)),
        "pilot_link": full_url(request, join_url(study, pilot=True)),
        "pilot_prolific_link": full_url(request, join_url(study, pilot=True, prolific=True)),
        "pilot_lab_link": full_url(request, join_url(study, pilot=True, lab=True)),
        "codes": [
            (name, completion_code(study, definition, key)) for key, name in WAYS_OUT.items()
        ],
        "form": form,
        "page": page,
        "personal_links": _with_runs(request, study, list(page)),
    }
    return render(request, "studies/researcher/recruitment.html", context)


@never_cache
def download_links(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    study = study_for(request.user, slug, OWNERS)
    audit.record(study, request.user, "export.links")
    rows = [
        [link.recruitment_id, url, run.status if run else "not started"]
        for link, url, run in _with_runs(request, study, list(study.personal_links.all()))
    ]
    return csv_download(f"{slug}-links.csv", [["recruitment_id", "link", "outcome"], *rows])


def _with_runs(
    request: HttpRequest, study: Study, links: list[PersonalLink]
) -> list[tuple[PersonalLink, str, Run | None]]:
    runs = study.runs.filter(mode=Run.Mode.LIVE).exclude(recruitment_hash="")
    by_hash = {
        run.recruitment_hash: run for run in runs.only("study", "recruitment_hash", "status")
    }
    return [
        (
            link,
            full_url(request, join_url(study, personal=link)),
            by_hash.get(link.recruitment_hash),
        )
        for link in links
    ]
