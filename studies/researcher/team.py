"""Who works on a study, and in which role."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.errors import UserError
from studies import audit
from studies.access import OWNERS, Visitor, require
from studies.models import Invitation, Membership, Role, Study

INVITATION_DAYS = 7


def usable_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(accepted_at=None, expires_at__gt=timezone.now()).order_by("pk")


@transaction.atomic
def invite(study: Study, user: Visitor, role: Role, note: str = "") -> Invitation:
    require(user, study, OWNERS)
    expires_at = timezone.now() + timedelta(days=INVITATION_DAYS)
    audit.record(study, user, "team.invite", role=role, note=note)
    return study.invitations.create(role=role, note=note, expires_at=expires_at)


@transaction.atomic
def revoke(invitation: Invitation, user: Visitor) -> None:
    require(user, invitation.study, OWNERS)
    audit.record(invitation.study, user, "team.revoke", role=invitation.role, note=invitation.note)
    invitation.delete()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    study = invitation.study
    if study.memberships.filter(user=user).exists():
        raise UserError("You already have a role in this study. The link is still unused.")
    if not usable_invitations().filter(pk=invitation.pk).update(accepted_at=timezone.now()):
        raise UserError("This invitation has just been used. Ask for a new one.")
    study.memberships.create(user=user, role=invitation.role)
    audit.record(study, user, "team.join", role=invitation.role, note=invitation.note)


@transaction.atomic
def change_role(member: Membership, user: Visitor, role: Role | None) -> None:
    """Give a member another role or, with None, remove them."""
    study = Study.objects.select_for_update().get(pk=member.study_id)
    require(user, study, OWNERS)
    if member.role == Role.OWNER and role != Role.OWNER:
        if not study.memberships.filter(role=Role.OWNER).exclude(pk=member.pk).exists():
            raise UserError("A study needs an owner. Make someone else an owner first.")
        # An owner has seen every open invitation, and could come back through one.
        study.invitations.filter(accepted_at=None).delete()

    name = member.user.get_username()
    if role is None:
        member.delete()
        audit.record(study, user, "team.remove", member=name)
    else:
        study.memberships.filter(pk=member.pk).update(role=role)
        audit.record(study, user, "team.role", member=name, role=role)
