"""Who may see which study. To anyone else, a study does not exist."""

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from studies.models import Membership, Role, Study

Visitor = AbstractBaseUser | AnonymousUser

OWNERS = (Role.OWNER,)
ANALYSTS = (Role.OWNER, Role.ANALYST)
GRADERS = (Role.OWNER, Role.GRADER)
MEMBERS = (Role.OWNER, Role.ANALYST, Role.GRADER)


def studies_of(user: Visitor) -> QuerySet[Study]:
    if not user.is_authenticated:
        return Study.objects.none()

    studies = Study.objects.filter(pk__in=Membership.objects.filter(user=user.pk).values("study"))
    if _is_first_researcher(user):
        owned = Membership.objects.filter(role=Role.OWNER).values("study")
        return studies | Study.objects.exclude(pk__in=owned)
    return studies


def role_of(user: Visitor, study: Study) -> Role | None:
    """The user's role. A study with no owner belongs to the installation's first researcher."""
    if not user.is_authenticated:
        return None

    roles = dict(study.memberships.values_list("user", "role"))
    if Role.OWNER not in roles.values() and _is_first_researcher(user):
        return Role.OWNER
    return Role(roles[user.pk]) if user.pk in roles else None


def study_for(user: Visitor, slug: str, roles: tuple[Role, ...]) -> Study:
    """A view's first line: 404 for an outsider, 403 for a member in another role."""
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        raise Http404
    require(user, study, roles)
    return study


def require(user: Visitor | None, study: Study, roles: tuple[Role, ...]) -> None:
    """Check a role. None is the operator at the command line, who may do anything."""
    if user is None:
        return

    role = role_of(user, study)
    if role is None:
        raise Http404
    if role not in roles:
        raise PermissionDenied(f"As this study's {role}, you cannot do this.")


def may_choose_collection(user: Visitor | None) -> bool:
    """An invited owner could otherwise read any collection, by previewing a study of it."""
    return user is None or getattr(user, "is_staff", False)


def _is_first_researcher(user: Visitor) -> bool:
    researchers = User.objects.filter(is_staff=True, is_active=True).order_by("pk")
    return user.pk == researchers.values_list("pk", flat=True).first()
