import pytest

from analysis.anomalies.flags import find_flags
from analysis.anomalies.subject import Subject
from analysis.dataset import load
from analysis.selection import select
from search.state import Tick
from studies.definition.schema import Task
from tests.fixtures.reports import SHORT, log, rate
from tests.fixtures.studies import complete_run, template


def flags_of(study, mode="live"):
    found = {}
    for flag in find_flags(load(select(study, mode))):
        found[flag.kind] = f"{found.get(flag.kind, '')} {flag.evidence}"
    return found


def test_diligent_participants_are_not_flagged(simulated_study):
    assert flags_of(simulated_study, "simulated") == {}


def test_a_careless_run_is_flagged_with_evidence_and_stays_in(make_study):
    check = {"id": "check", "text": "Choose five.", "expect": "5"}
    own = {"id": "own", "title": "Own", "items": [check]}
    steps = SHORT["steps"] | {"after": [{"kind": "questionnaire", "questionnaire": "own"}]}
    study = make_study(steps=steps, primary=["sus"], questionnaires=[own])
    complete_run(study, seconds=3)

    flags = flags_of(study)
    assert "in 3 s of searching" in flags["no interaction"]
    assert "all 10 items of SUS were answered 2, though 5" in flags["straight-lining"]
    assert "10 items of SUS were answered in 3 s" in flags["speeding"]
    assert "ended after 3 s, of 900 s allowed" in flags["speeding"]
    assert "expects “5” and got “2”" in flags["failed attention check"]
    assert "no event from the browser" in flags["gap in the log"]
    assert len(load(select(study)).included) == 1


def test_searching_is_flagged_only_when_most_of_it_is_far_from_the_task(make_study):
    study = make_study(**SHORT)
    step = rate(study, topics=60, keyword=60).steps.get(kind="search", task="clustering")
    log(step, (1, "query", {"text": "clustering"}), (2, "query", {"text": "pizza recipes"}))
    log(step, (3, "tick", {"text": "-p:sample-cryptography-02"}))
    assert not {"off-topic queries", "off-topic ticks"} & set(flags_of(study))

    log(step, (4, "query", {"text": "quantum"}), (5, "tick", {"text": "p:sample-robotics-01"}))
    flags = flags_of(study)
    assert "2 of 3" in flags["off-topic queries"]
    assert "“pizza recipes”, “quantum”" in flags["off-topic queries"]
    assert "sample-robotics-01" in flags["off-topic ticks"]


@pytest.mark.parametrize(
    ("query", "is_near"),
    [("centroids", True), ("linkage", True), ("what is the", False), ("wireless routing", False)],
)
def test_words_that_the_task_never_uses_are_judged_by_their_papers(sample_model, query, is_near):
    assert Subject(template().task("clustering"), sample_model).is_near_query(query) == is_near


def test_ticked_topics_and_authors_are_judged_by_their_papers(sample_model):
    subject = Subject(template().task("clustering"), sample_model)
    index, model = sample_model.index.open(), sample_model.open()
    for paper, is_near in (("sample-clustering-01", True), ("sample-cryptography-01", False)):
        doc = index.find_id(paper)
        author = index.authors.keys[index.authors.of_paper[doc][0]]
        assert subject.is_near_tick(Tick("topic", str(model.doc_topic[doc].argmax()))) == is_near
        assert subject.is_near_tick(Tick("author", author)) == is_near


def test_a_task_that_the_collection_has_no_words_for_is_not_judged(sample_model):
    assert not Subject(Task(id="a", title="Zzyzx"), sample_model).is_known
