"""Every route of the product, visited by every kind of person.

A new route fails here until `AUDIENCES` says who may use it.
"""

import copy
import re
import uuid
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from jobs.models import Job
from studies import lifecycle
from studies.grading.pile import Pile
from studies.models import Role
from studies.participant.identity import run_cookie
from studies.researcher import team
from studies.runs import oversight
from tests.fixtures.people import signed_in
from tests.fixtures.studies import advance, complete_run, start_run

OWNERS = {"owner"}
ANALYSTS = {"owner", "analyst"}
GRADERS = {"owner", "grader"}
MEMBERS = ANALYSTS | GRADERS
# A researcher with a study of their own, and an account with no role anywhere.
OUTSIDERS = {"researcher", "account"}
SIGNED_IN = MEMBERS | OUTSIDERS
EVERYONE = SIGNED_IN | {"anonymous", "participant", "another participant"}

AUDIENCES = [
    (EVERYONE, "home health sign-in study-join withdraw team-invitation"),
    (SIGNED_IN, "sign-out change-password job-list study-list power compare"),
    (
        {"researcher"},
        """study-new collection-list collection-upload upload-preview collection-harvest
        collection-detail collection-download collection-delete ingest-detail
        model-train index-build model-list model-list-plot model-jobs model-detail topic-detail
        topic-edit model-paper model-quality model-downloads model-download model-use model-delete
        search-home search search-save search-export""",
    ),
    (
        {"participant"},
        """run run-step run-start run-save run-export run-sync run-withdraw
        run-next-participant""",
    ),
    (MEMBERS, "study-detail"),
    (GRADERS, "grading grading-mark"),
    (
        ANALYSTS,
        """study-design study-preview study-versions study-yaml study-ethics study-audit
        study-runs run-detail run-replay run-exclude
        report report-look report-file exports export-file""",
    ),
    (
        OWNERS,
        """study-state study-delete study-build study-questionnaire study-questionnaire-new
        study-questionnaire-remove study-release study-recruitment study-links-csv
        study-payments study-payments-csv study-purge run-grant-time run-erase
        study-team study-member study-invitation-revoke
        grading-answers grading-redact grading-disagreements job job-cancel""",
    ),
    # Copying takes an owner who is also a researcher; the rest need the pilot's key or the demo.
    (set(), "study-copy study-join-pilot demo-report"),
]
ADMITTED = {name: people for people, names in AUDIENCES for name in names.split()}
WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session)')


def routes(patterns=None, inherited=()):
    """Each route's name, and the names of its arguments."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*inherited, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, arguments)
        else:
            yield pattern.name, arguments


def test_every_route_is_classified():
    assert {name for name, _ in routes()} == set(ADMITTED)


@pytest.fixture
def world(make_study, researcher, sample_model):
    """A study full of planted secrets, and a browser for each kind of person."""
    kinds = {"planted-system": "topics", "other-system": "keyword"}
    systems = [{"id": name, "search": kind, "explanation": "Go."} for name, kind in kinds.items()]
    study = make_study(systems=systems, notes="planted-note")
    lifecycle.start_pilot(study, researcher)
    done = complete_run(study, person="planted-person")
    done.interview = "planted-interview"
    done.save()
    step = advance(start_run(study), "search")
    [link] = oversight.create_personal_links(study, researcher, ["planted-invitee"])
    invitation = team.invite(study, researcher, Role.GRADER)

    users = {name: User.objects.create_user(name) for name in sorted(SIGNED_IN)}
    User.objects.filter(username="researcher").update(is_staff=True)
    members = [study.memberships.create(user=users[role], role=role) for role in sorted(MEMBERS)]
    make_study(slug="theirs", opened=False).memberships.create(
        user=users["researcher"], role="owner"
    )

    clients = {name: signed_in(users[name]) if name in users else Client() for name in EVERYONE}
    for name, run in [("participant", step.run), ("another participant", start_run(study))]:
        clients[name].cookies[run_cookie(study.pk, "live")] = run.key

    collection = sample_model.collection
    job = Job.objects.create(name="analysis.report", title="planted-job", owner=users["owner"])
    ingest = collection.ingests.create(origin="A file", counts={}, notes={})
    return SimpleNamespace(
        clients=clients,
        paper=sample_model.index.open().ids[0],
        cards={role: Pile(study, "live", users[role].pk).cards[0].key for role in GRADERS},
        arguments={
            "slug": study.slug,
            "label": done.label,
            "topic": "systems",
            "name": "closing",
            "number": 1,
            "run_id": step.run.pk,
            "position": step.position,
            "kind": "topics",
            "token": uuid.uuid4(),
            "ingest_id": ingest.pk,
        },
        particular={
            "job.*": {"pk": job.pk},
            "model-(train|list.*|jobs)": {"pk": collection.pk},
            "model-download": {"pk": sample_model.pk, "name": "topics.csv"},
            "(model|topic)-.*": {"pk": sample_model.pk},
            "study-member": {"pk": members[0].pk},
            "study-invitation-revoke": {"pk": invitation.pk},
            "team-invitation": {"key": invitation.key},
            ".*": {"pk": collection.pk},
        },
        secrets=[
            (ANALYSTS, ["planted-system", "planted-note", "planted-interview", done.label]),
            (OWNERS, ["planted-person", "planted-invitee", "planted-job"]),
            (OWNERS, [link.key, study.pilot_key, study.lab_key]),
            (GRADERS | ANALYSTS, ["Text for what"]),
            (set(), [done.key, done.withdrawal_code, study.salt]),
        ],
    )


def address(world, name, arguments, person):
    particular = next(found for key, found in world.particular.items() if re.fullmatch(key, name))
    values = world.arguments | {"key": world.cards.get(person, world.cards["owner"])} | particular
    return reverse(name, kwargs={argument: values[argument] for argument in arguments})


def visit(world, person, method, url):
    """Whether the request was refused, what came back, and whether it wrote. All is undone."""
    client = copy.copy(world.clients[person])
    client.cookies = copy.deepcopy(client.cookies)
    data = {"paper": world.paper, "saved": "1", "format": "csv"}
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(url, data)
        body = response.getvalue().decode(errors="replace") + response.get("Location", "")
        transaction.set_rollback(True)

    to_sign_in = response.get("Location", "").startswith(reverse("sign-in"))
    return SimpleNamespace(
        status=response.status_code,
        is_refused=to_sign_in or response.status_code in (403, 404, 405),
        body=body.replace(url, "") if to_sign_in else body,
        wrote=any(WRITE.match(query["sql"]) for query in queries),
    )


def faults_at(world, name, url, person):
    got = visit(world, person, "get", url)
    if person in ADMITTED[name]:
        visits = [visit(world, person, "post", url) if got.status == 405 else got]
        if visits[0].is_refused or visits[0].status >= 500:
            yield f"is turned away with {visits[0].status}"
    else:
        visits = [got, visit(world, person, "post", url)]
        if any(not each.is_refused or each.wrote for each in visits):
            yield f"is let in: {[each.status for each in visits]}"
        if person in OUTSIDERS and url.startswith("/studies/example") and got.status == 403:
            yield "learns that the study exists"

    for entitled, secrets in world.secrets:
        for secret in secrets:
            if person not in entitled and any(secret in each.body for each in visits):
                yield f"sees {secret}"


def test_each_person_gets_their_pages_and_nothing_else(world):
    faults = [
        f"{name}: {person} {fault}"
        for name, arguments in routes()
        for person in sorted(EVERYONE)
        for fault in faults_at(world, name, address(world, name, arguments, person), person)
    ]
    assert not faults, "\n".join(faults)
