import json
import re

import pytest
from django.core.management import CommandError, call_command

from analysis.looks import disclosures
from analysis.report.builds import prepare_simulated_report
from analysis.selection import select
from jobs.models import Job
from studies import erasure, lifecycle
from studies.grading import marking
from studies.models import Answer, Membership
from studies.runs import oversight
from tests.fixtures.reports import SHORT, after_job, rate, rate_many

REPORT = "/studies/example/report/"


@pytest.fixture
def study(make_study):
    return make_study(**SHORT)


def from_command(out, *flags):
    call_command("report", "example", "--out", out, *flags)
    return (out / "report.html").read_text("utf-8"), json.loads((out / "report.json").read_bytes())


def test_while_recruiting_comparisons_wait_for_a_look_that_is_then_stated(study, researcher_client):
    run = rate(study, "My <b>answer</b>", topics=82.5, keyword=37.5)
    page = after_job(researcher_client, researcher_client.get(REPORT))
    assert "Look now" in page.text
    assert "My &lt;b&gt;answer&lt;/b&gt;" in page.text
    assert not re.search(r"82\.5|<img class=.plot", page.text)

    key = page.wsgi_request.GET["build"]
    forced = researcher_client.get(f"{REPORT}?show=report&build={key}", follow=True)
    assert "82.5" not in forced.text
    assert not disclosures(select(study)).looks

    researcher_client.post(f"{REPORT}look/")
    page = after_job(researcher_client, researcher_client.post(f"{REPORT}look/"))
    assert "82.5" in page.text
    assert "seen once before recruitment ended" in page.text

    oversight.exclude(run, None, "Too keen")
    assert "have changed since" in researcher_client.get(page.wsgi_request.get_full_path()).text
    lifecycle.close_study(study, None)
    page = after_job(researcher_client, researcher_client.get(REPORT))
    text = " ".join(page.text.split())
    assert "rosa looked at the comparisons, with 1 run in" in text
    assert "P001 was excluded after the results could be seen" in text


def test_a_result_seen_between_closing_and_reopening_counts_as_a_look(study, researcher_client):
    rate(study, topics=50, keyword=50)
    lifecycle.close_study(study, None)
    researcher_client.get(REPORT)
    assert not disclosures(select(study)).looks

    lifecycle.open_study(study, None)
    rate(study, topics=50, keyword=50)
    assert [look.participants for look in disclosures(select(study)).looks] == [1]


def test_the_command_withholds_unless_told_to_look(study, tmp_path):
    rate(study, topics=82.5, keyword=37.5)
    html, data = from_command(tmp_path)
    assert (data["withheld"], data["comparisons"], data["looks"]) == (True, [], [])
    assert "82.5" not in html + json.dumps(data)

    _, data = from_command(tmp_path, "--look")
    assert data["periods"][0]["primary"]["sus"] in (82.5, 37.5)
    assert len(data["looks"]) == 1


def test_the_command_names_what_is_wrong(study, tmp_path):
    (tmp_path / "file").touch()
    for out, flags, cause in (("file", [], "--out"), ("new", ["--cohort", "7"], "no cohort 7")):
        with pytest.raises(CommandError, match=cause):
            from_command(tmp_path / out, *flags)


def test_a_prepared_simulated_report_opens_at_once_and_is_marked_in_every_file(
    simulated_study, researcher_client, tmp_path
):
    prepare_simulated_report(simulated_study)
    assert "Simulated data" in researcher_client.get(REPORT).text
    assert not Job.objects.exists()

    html, data = from_command(tmp_path, "--simulated")
    assert data["simulated"]
    assert not re.search(r'(src|href)="(?!data:|#)|<script', html)
    files = [*tmp_path.glob("tables/*.tex"), *tmp_path.glob("figures/*.svg")]
    assert len(files) > 10
    assert all("Simulated data" in file.read_text("utf-8") for file in files)
    assert len(list(tmp_path.glob("figures/*.pdf"))) == len(list(tmp_path.glob("figures/*.svg")))


def test_a_withdrawal_takes_the_report_that_named_them_away(study, researcher_client):
    run = rate(study, "Only I wrote this", topics=50, keyword=50)
    page = after_job(researcher_client, researcher_client.get(REPORT))
    assert "Only I wrote this" in page.text

    erasure.withdraw(run)
    for path in (REPORT, f"{REPORT}report.html"):
        old = f"{path}?{page.wsgi_request.GET.urlencode()}"
        assert "Only I" not in after_job(researcher_client, researcher_client.get(old)).text


def test_two_graders_marks_reach_the_report(make_study, django_user_model, tmp_path):
    study = make_study(**SHORT | {"primary": ["grade"]})
    rate_many(study, 4)
    lifecycle.close_study(study, None)
    assert any(
        "24 of 24 answers unmarked" in line for line in from_command(tmp_path)[1]["cautions"]
    )

    for name, marks in (("ada", {"topics": 5, "keyword": 2}), ("bo", {"topics": 4, "keyword": 2})):
        grader = django_user_model.objects.create_user(name)
        Membership.objects.create(study=study, user=grader, role="grader")
        for answer, system in Answer.objects.filter(step__kind="answers").values_list(
            "pk", "step__system"
        ):
            marking.give_mark(grader, answer, marks[system])

    html, data = from_command(tmp_path)
    grade = data["comparisons"][0]
    assert (grade["measure"], [s["mean"] for s in grade["summaries"]]) == ("grade", [4.5, 2])
    # Squared disagreement is 0.5 as observed, and 3.5 by chance.
    assert data["grading"]["agreement"]["value"] == pytest.approx(1 - 0.5 / 3.5)
    assert "kappa (Cohen, 1968) was 0.86" in html
