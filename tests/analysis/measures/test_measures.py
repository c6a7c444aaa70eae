import pytest
from django.conf import settings

from analysis.dataset import load
from analysis.measures.catalogue import FROM_JUDGMENTS, FROM_THE_LOG, catalogue
from analysis.measures.log import active_seconds
from analysis.measures.relevance import Judgments
from analysis.selection import select
from studies import lifecycle
from studies.definition.standard import with_standard
from studies.models import Stream
from tests.fixtures.reports import SHORT, log, rate
from tests.fixtures.studies import advance, complete_run, start_run, template

A, B, C, FAR = (
    f"sample-{name}"
    for name in ("clustering-01", "clustering-02", "clustering-03", "cryptography-01")
)


def measured(study, system):
    rows = load(select(study)).observations["P001"]
    return {row.measure: row.absence or row.value for row in rows if row.system == system}


def save(step, *papers):
    for paper in papers:
        step.saved_papers.create(paper=paper, saved_at=step.started_at)


def test_each_log_measure_of_a_known_search(make_study, sample_model):
    study = make_study(**SHORT)
    step = rate(study, topics=72.5, keyword=50).steps.get(kind="search", system="topics")
    log(
        step,
        (0, "enter"),
        (5, "query", {"text": "clustering"}),
        (8, "view", {"paper": A, "rank": 1}),
        (9, "view", {"paper": A, "rank": 1}),
        (9, "view", {"paper": B, "rank": 14}),
        (10, "unfold", {"paper": A, "rank": 1}),
        (11, "unfold"),
        (12, "open_paper", {"paper": FAR}),
        (20.5, "save", {"paper": C}),
        (21, "unsave", {"paper": C}),
        (22, "save", {"paper": A}),
        (25, "feedback"),
        (30, "query", {"text": "k-means"}),
        (40, "hide"),
        (100, "show"),
    )
    save(step, A)
    index, model = sample_model.index.open(), sample_model.open()
    assert len({model.doc_topic[index.find_id(paper)].argmax() for paper in (A, FAR)}) == 2

    expected = {
        "sus": 72.5,
        "queries": 2,
        "feedback_rounds": 1,
        "papers_seen": 4,
        "papers_opened": 2,
        "papers_saved": 1,
        "time_to_first_save": 20.5,
        "active_time": 60,
        "depth": 14,
        "topics_covered": 2,
    }
    assert expected.items() <= measured(study, "topics").items()


def test_missing_and_not_applicable_are_never_zero(make_study):
    study = make_study(**SHORT)
    run = rate(study, topics=50, keyword=50)
    run.steps.get(system="keyword", questionnaire="sus").answers.filter(item="q3").update(
        number=None
    )

    keyword = measured(study, "keyword")
    assert keyword["feedback_rounds"] == "not applicable"
    assert measured(study, "topics")["feedback_rounds"] == keyword["queries"] == 0
    # Nothing was saved, one item is blank, nobody has graded, and the browser reported nothing.
    for name in ("time_to_first_save", "sus", "sus:q3", "grade", "papers_seen", "active_time"):
        assert keyword[name] == "missing"


def test_lost_events_leave_the_browsers_measures_missing(make_study):
    study = make_study(**SHORT)
    step = rate(study, topics=50, keyword=50).steps.get(kind="search", system="topics")
    log(step, (0, "enter"), (1, "query"), (2, "view", {"paper": A, "rank": 1}))
    Stream.objects.create(step=step, key="a", received=2, highest=5, sealed=True)

    values = measured(study, "topics")
    assert (values["queries"], values["papers_seen"]) == (1, "missing")


def test_practice_and_unfinished_searches_are_not_measured(study):
    run = start_run(study)
    log(advance(run, "practice"), (0, "query"))
    step = advance(run, "search")
    log(step, (0, "query"))
    assert measured(study, step.system)["queries"] == "missing"

    advance(run)
    assert measured(study, step.system)["queries"] == 1


def test_subscales_and_judgments_become_measures(make_study):
    tasks = template().as_data()["tasks"]
    tasks[0]["judgments"] = f"1 0 {A.upper()} 2\n1 0 {B} 0\n1 0 {C} 1"
    items = [
        {"id": "a", "text": "A", "subscale": "one"},
        {"id": "b", "text": "B", "subscale": "two", "reversed": True},
    ]
    steps = {"each": [{"kind": "search"}, {"kind": "questionnaire", "questionnaire": "own"}]}
    own = {"id": "own", "title": "Own", "items": items}
    study = make_study(tasks=tasks, steps=steps, questionnaires=[own], primary=["own.two"])
    judged, other = complete_run(study).steps.filter(kind="search").order_by("task")
    save(judged, A, B, FAR)

    values = measured(study, judged.system)
    assert [values[name] for name in ("own", "own.one", "own.two", "own:b")] == [3, 2, 4, 2]
    assert [values[name] for name in FROM_JUDGMENTS] == [0.5, 0.5, 1]
    assert measured(study, other.system)["recall"] == "not applicable"


def test_judgments_made_after_closing_count_unless_the_design_changed_too(make_study):
    study = make_study(**SHORT)
    step = rate(study, topics=50, keyword=50).steps.get(kind="search", task="clustering")
    save(step, A)
    lifecycle.close_study(study, None)
    tasks = template().as_data()["tasks"]
    tasks[0]["judgments"] = {A: 1, B: 1}

    lifecycle.save_draft(study, None, template(**SHORT, tasks=tasks))
    assert measured(study, step.system)["recall"] == 0.5
    lifecycle.save_draft(study, None, template(tasks=tasks))
    assert "recall" not in measured(study, step.system)


def test_precision_is_missing_when_nothing_judged_was_saved():
    assert Judgments({A: 1}).measures([B]) == {"precision": None, "recall": 0, "papers_unjudged": 1}


@pytest.mark.parametrize(
    ("actions", "departures", "expected"),
    [
        ([], [], 60),
        ([200_000, 10_000], [], 10 + 60 + 60),
        ([290_000], [10_000], 10 + 10),
        ([10_000], [10_000], 10 + 60),
        ([-5, 400_000], [1_000], 1),
    ],
)
def test_active_time_caps_pauses_and_skips_absences(actions, departures, expected):
    assert active_seconds(actions, departures, 0, 300_000) == expected


def test_whatever_can_be_primary_is_measured_and_documented():
    definition = with_standard(template())
    assert set(definition.measures) <= set(catalogue(definition))
    reference = (settings.CHECKOUT / "docs/reference/measures.md").read_text(encoding="utf-8")
    assert [name for name in (*FROM_THE_LOG, *FROM_JUDGMENTS) if f"`{name}`" not in reference] == []
