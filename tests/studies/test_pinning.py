import pytest
from django.core.management import call_command

from search.collections.ingest import ingest
from studies import lifecycle, versions
from studies.simulation.recruiting import simulate
from studies.systems import system_of
from tests.fixtures.sample import SAMPLE_FILES
from tests.fixtures.studies import template

KEYWORDS = [
    {"id": kind, "search": kind, "explanation": "Type."} for kind in ("keyword", "keyword-newest")
]


@pytest.fixture
def untrained(db):
    ingest("plain", SAMPLE_FILES[:1])
    return lambda **changes: lifecycle.create_study(template(collection="plain", **changes), None)


def test_a_keyword_study_runs_and_is_reported_with_no_model(untrained, tmp_path):
    study = untrained(systems=KEYWORDS)
    version = lifecycle.open_study(study, None)
    size = len(system_of(version, "keyword").index)

    ingest("plain", SAMPLE_FILES[1:2])
    assert lifecycle.open_study(study, None) == version
    assert len(system_of(version, "keyword").index) == size

    simulate(study, 2)
    for command in ("report", "export"):
        call_command(command, "example", "--simulated", "--out", tmp_path)
    report = (tmp_path / "report.html").read_text()
    assert "Papers saved" in report
    assert "Topics covered" not in report


@pytest.mark.parametrize("changes", [{}, {"systems": KEYWORDS, "primary": ["topics_covered"]}])
def test_topics_still_need_a_model(untrained, changes):
    (problem,) = versions.plan(untrained(**changes)).problems
    assert "no model yet" in problem.message
