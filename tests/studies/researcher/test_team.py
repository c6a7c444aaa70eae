from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from studies.access import role_of
from studies.models import Role
from studies.researcher import team
from tests.fixtures.html_forms import text_of
from tests.fixtures.people import signed_in

TEAM = "/studies/example/team"
ACCOUNT = {"username": "gil", "password1": "long enough now", "password2": "long enough now"}


@pytest.fixture
def link(study, researcher_client):
    researcher_client.post(f"{TEAM}/", {"role": "analyst", "note": "Gil"})
    return f"/invitation/{study.invitations.get().key}/"


def test_an_invitation_makes_one_account_with_only_its_role(study, link, client):
    assert client.get(link).status_code == client.get(link).status_code == 200
    assert client.post(link, ACCOUNT, follow=True).request["PATH_INFO"] == "/studies/example/"

    gil = User.objects.get(username="gil")
    assert (role_of(gil, study), gil.is_staff) == (Role.ANALYST, False)
    client.logout()
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404


def test_a_refused_account_or_a_member_does_not_use_the_link_up(link, client, researcher_client):
    assert "already exists" in text_of(client.post(link, ACCOUNT | {"username": "ROSA"}))
    assert "already have a role" in text_of(researcher_client.post(link))
    assert signed_in(User.objects.create_user("ana")).post(link).status_code == 302


def test_expired_and_revoked_links_are_dead(study, link, client, researcher_client):
    study.invitations.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404

    study.invitations.update(expires_at=timezone.now() + timedelta(days=1))
    researcher_client.post(f"{TEAM}/invitations/{study.invitations.get().pk}/")
    assert client.get(link).status_code == 404


def test_the_last_owner_stays(study, researcher, researcher_client):
    url = f"{TEAM}/members/{study.memberships.get().pk}/"
    for change in ({"remove": ""}, {"role": "grader"}):
        assert "needs an owner" in text_of(researcher_client.post(url, change, follow=True))
    assert role_of(researcher, study) == Role.OWNER


def test_a_removed_owner_cannot_return_by_a_link_that_they_made(study, researcher_client):
    olga = User.objects.create_user("olga")
    member = study.memberships.create(user=olga, role=Role.OWNER)
    key = team.invite(study, olga, Role.OWNER).key
    researcher_client.post(f"{TEAM}/members/{member.pk}/", {"remove": ""})
    assert signed_in(olga).post(f"/invitation/{key}/").status_code == 404
    assert role_of(olga, study) is None


def test_members_of_another_study_cannot_be_changed(study, make_study, researcher_client):
    other = make_study(slug="other", opened=False).memberships.get()
    assert researcher_client.post(f"{TEAM}/members/{other.pk}/", {"remove": ""}).status_code == 404
