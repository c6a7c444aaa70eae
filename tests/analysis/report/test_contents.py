import json
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from analysis.report.builds import build_report
from analysis.report.contents import gather
from analysis.report.tables import item_table, score_table
from analysis.selection import select
from analysis.stats.tables import Strong
from studies import assignment, erasure, lifecycle
from studies.models import Run
from studies.runs import oversight
from tests.fixtures.reports import SHORT, rate, rate_many, three_systems
from tests.fixtures.studies import advance, start_run, template


def contents(study, mode="live", cohort=None):
    return gather(select(study, mode, cohort), is_withheld=False)


def written(study):
    folder = build_report(select(study), is_withheld=False)
    return (folder / "body.html").read_text("utf-8"), json.loads(
        (folder / "report.json").read_bytes()
    )


def test_the_finding_and_tables_of_known_scores(make_study):
    study = make_study(**SHORT)
    for extra in (0, 2.5, 5, 7.5) * 2:
        rate(study, topics=75 + extra, keyword=50)
    report = contents(study)

    (comparison,) = report.results.analysis.primary
    # In each task order, two AB runs lie below two BA runs: 1 of 6 x 6 arrangements, twice.
    assert comparison.p == pytest.approx(2 / 36)
    assert "do not establish a difference" in report.headline
    assert "no evidence that they are equal" in report.results.findings[0]

    rate_many(study, 4)
    report = contents(study)
    assert report.headline == "“topics” did better than “keyword” on SUS."
    assert "(Koch, 1972)" in report.methods.paragraphs["Analysis"]
    assert "SUS (Brooke, 1996)" in report.methods.paragraphs["Procedure"]
    assert any("short of the 24" in caution for caution in report.cautions)


def test_items_are_tabled_as_given_with_the_favourable_mean_in_bold(make_study):
    study = make_study(**SHORT)
    rate(study, topics=100, keyword=25)
    rate(study, topics=75, keyword=50)
    (sus,) = contents(study).results.questionnaires

    liked, complex_, *_ = item_table(sus, ["topics", "keyword"]).rows
    assert (liked[1:3], complex_[1:3]) == (("4.50", "2.50"), ("1.50", "3.50"))
    assert [isinstance(cell, Strong) for cell in complex_[1:3]] == [True, False]
    assert score_table(sus).rows[0] == ("SUS", "topics", "2", "87.5", "87.5 (17.7)", "1.00", "A+")


def test_nobody_gives_an_honest_report(make_study):
    for study in (make_study(), make_study(opened=False, slug="draft", systems=[], tasks=[])):
        html, data = written(study)
        assert "no completed runs" in html
        assert (data["n"], data["comparisons"]) == (0, [])


def test_one_participant_gives_an_honest_report(make_study):
    study = make_study(**SHORT)
    rate(study, topics=90, keyword=10)
    html, data = written(study)
    assert "One participant is too few" in html
    assert all(comparison["p"] is None for comparison in data["comparisons"])


def test_identical_participants_give_an_honest_report(make_study):
    study = make_study(**SHORT)
    for _ in range(4):
        rate(study, topics=50, keyword=50)
    html, data = written(study)
    assert (data["comparisons"][0]["p"], data["comparisons"][0]["n_zero"]) == (1, 4)
    assert "nor rule one out" in data["headline"]
    assert "everyone has the same total" in html


def test_the_flow_accounts_for_everyone(make_study):
    study = make_study(**SHORT)
    _, excluded, surplus, withdrawn = rate_many(study, 4)
    oversight.exclude(excluded, None, "Took a call")
    Run.objects.filter(pk=surplus.pk).update(surplus=True)
    erasure.withdraw(withdrawn)
    step = advance(start_run(study), "answers")
    assignment.free_idle_places(timezone.now() + timedelta(days=1))
    start_run(study)
    flow = contents(study).flow

    assert [stage.n for stage in flow.stages] == [6, 6, 6, 3, 1]
    assert all(a.n - sum(a.left.values()) == b.n for a, b in pairwise(flow.stages))
    assert [(c.system, c.period) for c in flow.drop_outs if c.dropped] == [(step.system, 1)]
    assert [(r.participant, r.is_excluded) for r in flow.left_out] == [
        ("P002", True),
        ("P003", False),
    ]


def test_an_exclusion_that_makes_the_result_is_called_out(make_study):
    study = make_study(**SHORT)
    rate_many(study, 12)
    for run in rate_many(study, 4, advantage=-45):
        oversight.exclude(run, None, "Disagrees")
    report = contents(study)

    main, everyone = report.results.reruns
    assert (main.n, everyone.n) == (12, 16)
    assert main.analysis.primary[0].significant
    assert not everyone.analysis.primary[0].significant
    assert any("conclusion changes" in caution for caution in report.cautions)


def test_kinds_of_data_and_cohorts_are_never_pooled(make_study):
    study = make_study(**SHORT)
    lifecycle.start_pilot(study, None)
    rate(study, mode="pilot", topics=10, keyword=10)
    rate(study, topics=20, keyword=20)
    lifecycle.save_draft(study, None, template(**SHORT | {"primary": ["queries"]}))
    lifecycle.open_study(study, None)
    rate(study, topics=30, keyword=30)

    for mode, cohort, score in (("pilot", None, 10), ("live", 1, 20), ("live", None, 30)):
        tidy = contents(study, mode, cohort).dataset.tidy()
        assert tidy.query("measure == 'sus'")["value"].tolist() == [score, score]
    assert any("Cohort 1" in caution for caution in contents(study).cautions)


def test_three_systems_are_tested_together_and_in_pairs(make_study):
    study = make_study(**SHORT, **three_systems())
    rate_many(study, 6)
    html, data = written(study)
    assert sum(comparison["family"] == "primary" for comparison in data["comparisons"]) == 3
    assert "Tests of all the systems at once" in html
    assert not any(comparison["measure"] == "feedback_rounds" for comparison in data["comparisons"])
    assert data["measures"]["feedback_rounds"]["not_applicable_to"] == ["keyword", "newest"]


def test_between_subjects_each_person_counts_for_one_system(make_study):
    study = make_study("between", **SHORT)
    rate_many(study, 8)
    (comparison,) = contents(study).results.analysis.primary
    assert (comparison.test, [s.n for s in comparison.summaries]) == ("rank-sum", [4, 4])
