"""The way in. Opening a link stores nothing and starts nothing; only consenting does."""

import re
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from studies.assignment import has_room
from studies.models import Run, Study, Version
from studies.models.study import new_key
from studies.participant import entry
from studies.participant.frame import ending_settings
from studies.participant.identity import enter, held_run, notice, public_view
from studies.participant.leaving import outcome_page
from studies.runs import enrolment
from studies.runs.enrolment import Arrival


@public_view
def join(request: HttpRequest, slug: str, mode: str) -> HttpResponse:
    studies = Study.objects.select_related(f"{mode}_version").defer("draft_json", "draft_yaml")
    study = get_object_or_404(studies, slug=slug)
    version = study.pilot_version if mode == Run.Mode.PILOT else study.live_version
    if version is None:
        raise Http404
    version.study = study

    if response := entry.swap_link_for_cookie(request, study, mode):
        return response
    with translation.override(version.definition.language):
        return _greet(request, version, mode)


def _greet(request: HttpRequest, version: Version, mode: str) -> HttpResponse:
    study = version.study
    ticket = entry.ticket_of(request, study, mode)
    arrival = entry.arrival_of(ticket, study)
    run = _earlier_run(request, study, mode, arrival) if arrival else None

    if arrival is None or not (run or entry.may_enter(ticket, arrival, study, mode)):
        text = _("Please open the whole link that you were given, with cookies allowed.")
        refused = notice(request, _("This study needs its own link"), text, 403)
        return entry.forget_ticket(refused, study, mode)

    context: dict[str, Any] = {"definition": version.definition, "mode": mode}
    needs_desktop = version.definition.recruitment.require_desktop and (not run or run.is_under_way)
    if needs_desktop and not entry.is_on_desktop(request):
        text = _("This study needs a large screen and a keyboard. Open the same link there.")
        return notice(request, _("Please use a laptop or desktop computer"), text, **context)

    if run and request.method == "POST":
        return enter(run)
    if run:
        context["is_under_way"] = run.is_under_way
        if arrival.channel == "lab":
            context |= {"lab_run": run, "ending": ending_settings(run, is_over=False)}
        return render(request, "studies/participant/welcome_back.html", context)
    if mode == Run.Mode.LIVE and (refusal := _refusal(request, version, arrival)):
        return refusal
    return _ask_consent(request, version, mode, arrival)


def _earlier_run(request: HttpRequest, study: Study, mode: str, arrival: Arrival) -> Run | None:
    """A link that names a person outranks the cookie, which on a shared computer is another's."""
    if arrival.recruitment_hash:
        return enrolment.run_of(study, mode, arrival)
    run = held_run(request, study, mode)
    return None if run is None or run.status == Run.Status.NO_CONSENT else run


def _refusal(request: HttpRequest, version: Version, arrival: Arrival) -> HttpResponse | None:
    study, definition = version.study, version.definition
    if study.state == Study.State.CLOSED:
        text = _("It takes no more participants. Thank you for your interest.")
        return notice(request, _("This study has closed"), text, definition=definition)
    if study.state == Study.State.PAUSED:
        text = _("Please come back later, with the same link.")
        return notice(request, _("This study is paused"), text, definition=definition)
    if not has_room(version, timezone.now()):
        return outcome_page(request, version, "full", arrival.channel)
    return None


def _ask_consent(
    request: HttpRequest, version: Version, mode: str, arrival: Arrival
) -> HttpResponse:
    if request.method != "POST":
        return consent_page(request, version, mode)

    key = request.POST.get("key", "")
    if not re.fullmatch(r"[A-Za-z0-9_-]{32}", key):
        return redirect(request.path)
    if request.POST.get("version") != str(version.pk):
        return consent_page(request, version, mode, has_changed=True)

    if request.POST.get("consent") != "yes":
        return enter(enrolment.decline(version, mode, channel=arrival.channel, key=key))
    agreed = request.POST.getlist("option")
    return enter(enrolment.consent(version, mode, arrival, timezone.now(), agreed=agreed, key=key))


def consent_page(request: HttpRequest, version: Version, mode: str, **context: Any) -> HttpResponse:
    context |= {
        "definition": version.definition,
        "version": str(version.pk),
        "mode": mode,
        "key": new_key(),
    }
    return render(request, "studies/participant/consent.html", context)
