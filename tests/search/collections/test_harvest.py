import json
from io import StringIO
from itertools import pairwise

import pytest
from django.core.management import call_command

from jobs.errors import UserError
from search.collections.catalogue import find_collection
from search.collections.harvest import Request, harvest, set_spec
from search.collections.storage import read_papers
from search.models import Collection
from tests.fixtures.arxiv import oai_reply

ALL = [f"Paper {number}" for number in range(1, 6)]


@pytest.fixture
def run(db, arxiv, settings, tmp_path):
    settings.HOME = tmp_path

    def run(set="cs", **request):
        return dict(+harvest("c", Request(set, **request), address=arxiv.url).summary.counts)

    return run


def titles():
    return sorted(paper.title for paper in read_papers(find_collection("c")))


def test_it_follows_the_tokens_on_one_connection_with_pauses(run, arxiv, monkeypatch):
    monkeypatch.setattr("search.collections.arxiv.PAUSE_SECONDS", 0.1)
    assert run() == {"added": 5}
    assert arxiv.queries[0] == {"verb": "ListRecords", "metadataPrefix": "arXivRaw", "set": "cs"}
    assert (titles(), len(arxiv.queries), len(arxiv.ports)) == (ALL, 3, 1)

    assert run() == {}
    assert all(later - earlier >= 0.1 for earlier, later in pairwise(arxiv.times))


def test_the_next_harvest_takes_only_changes_and_deletions(run, arxiv):
    run()
    arxiv.today = "2026-04-01"
    arxiv.records[:2] = [
        ("2601.00001", "2026-03-05", "Revised"),
        ("2601.00002", "2026-03-06", None),
    ]
    arxiv.records.append(("2603.00001", "2026-03-07", "Paper 6"))
    assert run() == {"added": 1, "updated": 1, "deleted": 1}
    assert arxiv.queries[3]["from"] == "2026-03-01"
    assert titles() == [*ALL[2:], "Paper 6", "Revised"]


def test_a_change_during_the_harvest_wins(run, arxiv):
    arxiv.records += [("2601.00001", "2026-03-01", "Revised"), ("2601.00002", "2026-03-01", None)]
    run()
    assert titles() == [*ALL[2:], "Revised"]


@pytest.mark.parametrize("part", [{"limit": 3}, {"until": "2026-02-03"}])
def test_a_partial_harvest_does_not_hide_the_rest(run, part):
    assert run(**part) == {"added": 3}
    assert titles() == ALL[:3]
    run()
    assert titles() == ALL


@pytest.mark.parametrize("reply", [(404, {}, ""), (200, {}, oai_reply("<record>")[:-10])])
def test_an_interrupted_harvest_changes_nothing_and_is_resumed(run, arxiv, reply):
    arxiv.faults[3] = reply
    with pytest.raises(UserError, match="start the same harvest again"):
        run()
    assert not Collection.objects.filter(name="c").exists()

    assert run() == {"added": 5}
    assert arxiv.queries[3:] == [arxiv.queries[2]]


@pytest.mark.parametrize(("order", "since"), [(1, "2026-02-04"), (-1, None)])
def test_an_expired_token_loses_nothing(run, arxiv, monkeypatch, order, since):
    monkeypatch.setattr("search.collections.harvest.ORDER_EVIDENCE", 4)
    arxiv.records = arxiv.records[::order]
    arxiv.faults[3] = (200, {}, oai_reply('<error code="badResumptionToken"/>'))
    assert run()["added"] == 5
    assert (titles(), arxiv.queries[3].get("from")) == (ALL, since)


def test_it_waits_as_asked_and_backs_off(run, arxiv):
    busy = (429, {}, "Rate exceeded.")
    arxiv.faults = {1: (503, {"Retry-After": 1}, ""), 2: busy, 3: busy}
    assert run() == {"added": 5}
    waits = [later - earlier for earlier, later in pairwise(arxiv.times)]
    assert len(arxiv.ports) == 1
    assert waits[0] >= 1
    assert waits[1] >= 0.04
    assert waits[2] >= 0.08


def test_it_stops_at_once_when_forbidden(run, arxiv):
    arxiv.faults[1] = (403, {}, "Forbidden")
    with pytest.raises(UserError, match="HTTP 403"):
        run()
    assert len(arxiv.queries) == 1


def test_errors_that_come_as_http_200_are_errors(run):
    with pytest.raises(UserError, match="Set does not exist"):
        run("nonsense")
    with pytest.raises(UserError, match="no papers in the set cs"):
        run(since="2030-01-01")


def test_categories_are_understood_as_sets():
    written = ["cs", "cs.IR", "cs:cs:IR", "hep-th", "astro-ph.CO"]
    specs = ["cs", "cs:cs:IR", "cs:cs:IR", "physics:hep-th", "physics:astro-ph:CO"]
    assert [set_spec(text) for text in written] == specs


def test_the_command(run, arxiv):
    output = StringIO()
    arguments = ["c", "--set", "cs.IR", "--from", "2026-02-04", "--url", arxiv.url, "--json"]
    call_command("harvest", *arguments, stdout=output)
    assert json.loads(output.getvalue())["added"] == 2
    assert arxiv.queries[0]["set"] == "cs:cs:IR"
