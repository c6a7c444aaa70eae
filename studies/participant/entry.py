"""The links by which people arrive. What a link holds moves into a cookie and out of the URL."""

import re
from urllib.parse import urlencode

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from studies.models import PersonalLink, Run, Study
from studies.participant.identity import COOKIE_LIFE, cookie_options, enter
from studies.runs.enrolment import Arrival, hash_recruitment_id, start_preview

PROLIFIC_QUERY = (
    "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)

_PARAMETERS = ("invite", "lab", "pilot", "PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
_WELL_FORMED = re.compile(r"[A-Za-z0-9_-]{1,64}")

Ticket = dict[str, str]


def join_url(
    study: Study,
    *,
    pilot: bool = False,
    lab: bool = False,
    prolific: bool = False,
    personal: PersonalLink | None = None,
) -> str:
    """The path of a link to hand out. With no option, it is the open link."""
    secrets = {
        "pilot": pilot and study.pilot_key,
        "lab": lab and study.lab_key,
        "invite": personal and personal.key,
    }
    given = urlencode({name: value for name, value in secrets.items() if value})
    query = "&".join(filter(None, [given, PROLIFIC_QUERY if prolific else ""]))
    path = reverse("study-join-pilot" if pilot else "study-join", args=[study.slug])
    return f"{path}?{query}" if query else path


def preview_response(request: HttpRequest, study: Study, sequence: int) -> HttpResponse:
    """Start a preview of the draft in a researcher's own browser."""
    return enter(start_preview(study, request.user, sequence))


def swap_link_for_cookie(request: HttpRequest, study: Study, mode: str) -> HttpResponse | None:
    ticket = {name: request.GET[name].strip()[:65] for name in _PARAMETERS if name in request.GET}
    if not ticket:
        return None

    response = redirect(request.path)
    name = _cookie(study, mode)
    value = signing.dumps(ticket, salt=name)
    # Only a lab's computer remembers its link once the browser has been closed.
    life = COOKIE_LIFE if "lab" in ticket else None
    response.set_cookie(name, value, max_age=life, **cookie_options())
    return response


def ticket_of(request: HttpRequest, study: Study, mode: str) -> Ticket:
    name = _cookie(study, mode)
    try:
        return signing.loads(request.COOKIES.get(name, ""), salt=name)
    except signing.BadSignature:
        return {}


def forget_ticket(response: HttpResponse, study: Study, mode: str) -> HttpResponse:
    response.delete_cookie(_cookie(study, mode), samesite="Lax")
    return response


def arrival_of(ticket: Ticket, study: Study) -> Arrival | None:
    """Who has come, and how. None if their link is wrong."""
    if not all(_WELL_FORMED.fullmatch(value) for value in ticket.values()):
        return None

    if "invite" in ticket:
        link = study.personal_links.filter(key=ticket["invite"]).first()
        return Arrival("invitation", link.recruitment_id, link.recruitment_hash) if link else None
    if "lab" in ticket:
        return Arrival("lab") if constant_time_compare(ticket["lab"], study.lab_key) else None
    if person := ticket.get("PROLIFIC_PID"):
        detail = {name: text for name, text in ticket.items() if name in ("STUDY_ID", "SESSION_ID")}
        return Arrival("prolific", person, hash_recruitment_id(study, "prolific", person), detail)
    return Arrival("link")


def may_enter(ticket: Ticket, arrival: Arrival, study: Study, mode: str) -> bool:
    """Whether this way in admits newcomers."""
    if mode == Run.Mode.PILOT:
        return constant_time_compare(ticket.get("pilot", ""), study.pilot_key)
    channels = study.live_version.definition.recruitment.channels if study.live_version else ()
    # The open link keeps a Prolific id that comes with it, or its owner could not be paid.
    return arrival.channel in channels or (arrival.channel == "prolific" and "link" in channels)


def is_on_desktop(request: HttpRequest) -> bool:
    agent = request.headers.get("User-Agent", "")
    is_mobile = request.headers.get("Sec-CH-UA-Mobile") == "?1"
    return not is_mobile and not re.search("Mobi|Android|iPad", agent)


def _cookie(study: Study, mode: str) -> str:
    return f"entry-{study.pk}-{mode}"
