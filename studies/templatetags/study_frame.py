"""The tabs of a study, and the small formats that researchers' pages share."""

from dataclasses import dataclass

from django import template
from django.urls import reverse

from studies.access import ANALYSTS, GRADERS, OWNERS, Visitor, role_of
from studies.models import AuditEntry, Role, RunStep, Study
from studies.researcher import wording

register = template.Library()
register.filter(wording.duration)
register.filter(wording.step_name)

TABS = (
    ("Overview", "study-detail", ANALYSTS),
    ("Build", "study-build", OWNERS),
    ("Design", "study-design", ANALYSTS),
    ("Recruit", "study-recruitment", OWNERS),
    ("Participants", "study-runs", ANALYSTS),
    ("Grading", "grading", GRADERS),
    ("Report", "report", ANALYSTS),
    ("Payments", "study-payments", OWNERS),
    ("Versions", "study-versions", ANALYSTS),
    ("Team", "study-team", OWNERS),
    ("Audit", "study-audit", ANALYSTS),
)


@dataclass(frozen=True)
class Tab:
    label: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def study_tabs(context: template.RequestContext, study: Study) -> list[Tab]:
    role = role_of(context.request.user, study)
    urls = {name: reverse(route, args=[study.slug]) for name, route, roles in TABS if role in roles}
    current = max(filter(context.request.path.startswith, urls.values()), key=len, default="")
    return [Tab(label, url, url == current) for label, url in urls.items()]


@register.filter
def owns(user: Visitor, study: Study) -> bool:
    return role_of(user, study) == Role.OWNER


@register.filter
def clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes}:{seconds:02}"


@register.filter
def in_seconds(milliseconds: int | None) -> str:
    return f"{milliseconds / 1000:.1f} s" if milliseconds else ""


@register.filter
def action_name(entry: AuditEntry) -> str:
    plain = entry.action.replace(".", ": ").replace("_", " ").capitalize()
    return wording.ACTIONS.get(entry.action, plain)


@register.filter
def details(entry: AuditEntry) -> str:
    listed = {
        k: ", ".join(map(str, v)) if isinstance(v, list) else v for k, v in entry.detail.items()
    }
    return "; ".join(
        f"{k.replace('_', ' ')}: {v}" for k, v in listed.items() if v not in ("", None)
    )


@register.filter
def time_taken(step: RunStep) -> str:
    if step.started_at is None or step.ended_at is None:
        return ""
    return wording.duration((step.ended_at - step.started_at).total_seconds())
