"""Every page passes axe and fits its window: light on a desktop, and dark on a phone.

The pages come from the URL configuration. A new route fails here until it shows a page, or
`NO_PAGE_OF_THEIR_OWN` names it.
"""

from typing import get_args
from urllib.parse import urlencode, urlsplit
from uuid import UUID

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve, reverse
from django.utils import timezone

from jobs.models import Job
from jobs.worker import run_pending
from search.collections.uploads import save_upload
from search.state import View
from studies.models import Study
from studies.participant.identity import run_cookie
from studies.researcher.builder.sections import TOPICS
from studies.runs import flow
from tests.fixtures.browser import faults_of, sign_in
from tests.fixtures.reports import rate
from tests.fixtures.routes import ADMITTED, address, routes
from tests.fixtures.sample import SAMPLE_FILES
from tests.fixtures.studies import plain_answers, start_run

pytestmark = pytest.mark.deployment

LOOKS = {"light": {"width": 1280, "height": 900}, "dark": {"width": 390, "height": 800}}
VISITORS = ["anonymous", "participant", "owner", "researcher"]
# They redirect, or give part of a page. Files and routes that take only POST are recognised.
NO_PAGE_OF_THEIR_OWN = {"run", "search-home", "model-jobs", "demo-report", "export-file"}


@pytest.fixture
def inspect(page):
    """`inspect(url)` opens and checks a page. All faults are reported together, at the end."""
    faults = []

    def open_and_check(url):
        status = page.goto(url).status
        # Axe skips what is folded away.
        page.evaluate("document.querySelectorAll('main details').forEach(d => d.open = true)")
        for scheme, size in LOOKS.items():
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            page.set_viewport_size(size)
            faults.extend(f"{url}, {scheme}: {fault}" for fault in faults_of(page))
        page.goto("about:blank")  # A step's page would follow its run when the test moves it on.
        return status

    yield open_and_check
    assert not faults, "\n".join(faults)


def give_cookies(page, cookies):
    page.context.clear_cookies()
    page.context.add_cookies(
        [
            {"name": name, "value": value, "domain": "localhost", "path": "/"}
            for name, value in cookies.items()
        ]
    )


@pytest.fixture
def full_world(world):
    """The world with results to report, an upload to preview and an owner who may copy."""
    study = Study.objects.get(slug=world.arguments["slug"])
    for score in range(40, 70, 5):
        rate(study, mode="simulated", **{"planted-system": score + 20, "other-system": score})
    User.objects.filter(username="owner").update(is_staff=True)
    Job.objects.update(status=Job.Status.FAILED, error="The disk is full.")
    file = SimpleUploadedFile("papers.jsonl", SAMPLE_FILES[0].read_bytes())
    world.arguments["token"] = UUID(save_upload("new", "", [file]).token)
    world.queries = {
        "study-join-pilot": [{"pilot": study.pilot_key}],
        "report": [{}, {"mode": "simulated"}],  # Live comparisons are withheld while recruiting.
        "model-paper": [{}, {"id": world.paper}],
    }
    return world


def addresses(world, name, arguments, person):
    if name == "study-build" and "topic" in arguments:
        return [reverse(name, args=[world.arguments["slug"], topic]) for topic in TOPICS]
    url = address(world, name, arguments, person)
    return [f"{url}?{urlencode(query)}" for query in world.queries.get(name, [{}])]


def destination(client, url):
    """Where an address leads, after any job that it starts, and what is there."""
    while (response := client.get(url)).status_code == 302:
        run_pending()
        url = response.url
    return url, response


def test_every_route(page, inspect, full_world):
    shown, without_page = set(), set(NO_PAGE_OF_THEIR_OWN)
    for name, arguments in routes():
        if name in without_page:
            continue
        fallback = "anonymous" if name == "study-join-pilot" else "owner"
        person = next((each for each in VISITORS if each in ADMITTED[name]), fallback)
        client = full_world.clients[person]
        for start in addresses(full_world, name, arguments, person):
            url, response = destination(client, start)
            if response.status_code == 405 or "html" not in response.get("Content-Type", ""):
                without_page.add(name)
                continue
            give_cookies(page, {key: cookie.value for key, cookie in client.cookies.items()})
            if inspect(url) == 200:
                shown.add(resolve(urlsplit(url).path).url_name)

    assert {name for name, _ in routes()} - shown - without_page == set()


def test_error_pages(inspect):
    assert inspect("/nothing-here/") == 404


@pytest.mark.parametrize("kind", ["topics", "topics-classic", "keyword"])
def test_every_view_of_a_search(page, inspect, researcher, sample_model, kind):
    index = sample_model.index.open()
    author = index.authors.keys[index.authors.papers.sizes().argmax()]
    items = {"paper": index.ids[0], "author": author, "topic": 1}
    views = get_args(View) if kind == "topics" else ["results", "paper", "author"]
    asked = {"q": "clustering", "tick": f"p:{index.ids[0]}"}
    queries = [{}, {"q": "zzzzzz"}]
    queries += [asked | {"view": view, "item": items.get(view, "")} for view in views]

    sign_in(page, researcher)
    url = reverse("search", args=[sample_model.collection.pk, kind])
    for query in queries:
        assert inspect(f"{url}?{urlencode(query)}") == 200


def test_every_step_of_a_run(page, inspect, study):
    run, seen = start_run(study), set()
    give_cookies(page, {run_cookie(study.pk, "live"): run.key})
    current = reverse("run", args=[run.pk])
    assert inspect(reverse("study-join", args=[study.slug])) == 200  # "Welcome back"

    while step := flow.current_step(run, timezone.now()):
        is_new = (step.kind, step.questionnaire) not in seen
        seen.add((step.kind, step.questionnaire))
        if is_new and step.kind == "search":
            assert inspect(current) == 200  # Before its clock starts.
        flow.start_step(run, step.position, timezone.now())
        if is_new:
            url = reverse("run-step", args=[run.pk, step.position])
            assert inspect(f"{url}?q=clustering") == 200
        flow.finish_step(run, step.position, timezone.now(), plain_answers(step))

    assert inspect(current) == 200
    assert {kind for kind, _ in seen} >= {"explanation", "practice", "search", "answers"}
