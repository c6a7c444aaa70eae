"""A study's members, and the page behind an invitation's link."""

from django import forms
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from studies.access import OWNERS, role_of, study_for
from studies.models import Invitation, Role
from studies.researcher import team
from studies.researcher.views.feedback import cleaned, reporting
from studies.researcher.views.links import full_url

RIGHTS = {
    Role.GRADER: "Marks answers without knowing the system or the person, and sees nothing else.",
    Role.ANALYST: "Watches runs, records interviews, excludes, and makes reports and exports.",
    Role.OWNER: "Does everything: also edits, opens, recruits, pays, invites and deletes.",
}


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label="Role",
        choices=[(role.value, f"{role.label}. {rights}") for role, rights in RIGHTS.items()],
        coerce=Role,
        initial=Role.GRADER,
        widget=forms.RadioSelect,
    )


class InvitationForm(RoleForm):
    note = forms.CharField(label="Who it is for", max_length=200, required=False)


def members(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        with reporting(request, "The link is ready. Copy it and send it yourself."):
            team.invite(study, request.user, **form.cleaned_data)
        return redirect("study-team", slug)

    invitations = [
        (invitation, full_url(request, reverse("team-invitation", args=[invitation.key])))
        for invitation in team.usable_invitations().filter(study=study)
    ]
    context = {
        "study": study,
        "members": study.memberships.select_related("user").order_by("pk"),
        "roles": list(Role),
        "invitations": invitations,
        "days": team.INVITATION_DAYS,
        "form": form,
    }
    return render(request, "studies/researcher/team.html", context)


@require_POST
def change_member(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    member = get_object_or_404(study.memberships, pk=pk)
    with reporting(request, "The team has been changed."):
        role = None if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
        team.change_role(member, request.user, role)
    if role_of(request.user, study) != Role.OWNER:
        return redirect("study-list")
    return redirect("study-team", slug)


@require_POST
def revoke_invitation(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    with reporting(request, "That link no longer works."):
        team.revoke(get_object_or_404(study.invitations, pk=pk), request.user)
    return redirect("study-team", slug)


@login_not_required
@never_cache
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link uses nothing up, since mail scanners open links too."""
    invitation = get_object_or_404(team.usable_invitations(), key=key)
    form: UserCreationForm | None = None
    if not request.user.is_authenticated:
        form = UserCreationForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        with reporting(request):
            _join(request, invitation, form)
            return redirect("study-detail", invitation.study.slug)

    context = {"invitation": invitation, "rights": RIGHTS[Role(invitation.role)], "form": form}
    return render(request, "studies/researcher/invitation.html", context)


def _join(request: HttpRequest, invitation: Invitation, form: UserCreationForm | None) -> None:
    # Hashing a password is slow, so it is done before the database is locked.
    user = form.save(commit=False) if form else request.user
    assert isinstance(user, User)
    with transaction.atomic():
        if form:
            user.save()
        team.accept(invitation, user)
    if form:
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
