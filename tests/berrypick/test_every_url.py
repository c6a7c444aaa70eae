"""Every route of the product, visited by every kind of person.

A new route fails here until `AUDIENCES` in tests/fixtures/routes.py says who may use it.
"""

import copy
import re
from types import SimpleNamespace

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.fixtures.routes import ADMITTED, EVERYONE, OUTSIDERS, address, routes

WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session)')


def test_every_route_is_classified():
    assert {name for name, _ in routes()} == set(ADMITTED)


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
