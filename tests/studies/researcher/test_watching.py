import csv
from datetime import timedelta

import pytest
from django.utils import timezone

from studies import erasure, lifecycle
from studies.designs import sequences
from studies.models import Run
from studies.researcher import dashboard
from studies.researcher.balance import tallies
from studies.researcher.scope import scopes_of
from studies.runs import oversight
from tests.fixtures.html_forms import OpenForm, text_of
from tests.fixtures.studies import advance, complete_run, start_run, template

STUDY = "/studies/example"
FIRST = f"{STUDY}/participants/P001"


def rows_of(response):
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def test_the_funnel_counts_each_stage_and_no_pilot(make_study, researcher):
    study = make_study("thesis", slug="example")
    lifecycle.start_pilot(study, researcher)
    complete_run(study, "pilot")
    complete_run(study)
    oversight.exclude(complete_run(study), researcher, "Knew the author")
    erasure.withdraw(complete_run(study))
    advance(start_run(study), "answers")
    complete_run(study, answer=lambda step: dict.fromkeys(["clustering", "neural-networks"], "5"))
    start_run(study)

    live, pilot = scopes_of(study)
    funnel = dashboard.funnel(live)
    assert [count for _, count in funnel.stages] == [5, 3, 3, 3, 2, 2]
    assert dict(funnel.losses) == {"Screened out": 1, "Withdrew": 1, "Excluded": 1}
    assert (funnel.counted, dashboard.funnel(pilot).counted) == (1, 1)
    steps = dashboard.current_steps(live, timezone.now())
    assert [(step.run.label, step.kind) for step, _ in steps] == [
        ("P004", "answers"),
        ("P006", "questionnaire"),
    ]


def test_an_unbalanced_square_is_shown(study, researcher_client):
    definition = template()
    even = dict.fromkeys(sequences(definition), 2)
    assert all(tally.is_even for tally in tallies(definition, even))

    complete_run(study)
    page = text_of(researcher_client.get(f"{STUDY}/design/"))
    assert page.count("Uneven") == 3
    assert "fill all 4 sequences equally: 16, 20, 24, 28" in page


def test_a_preview_takes_the_chosen_sequence_and_no_place(study, researcher_client):
    researcher_client.post(f"{STUDY}/design/preview/", {"sequence": 3})
    run = Run.objects.get()
    assert (run.mode, run.sequence, run.holds_place) == ("preview", 3, False)
    refused = researcher_client.post(f"{STUDY}/design/preview/", {"sequence": 9}, follow=True)
    assert "no such sequence" in text_of(refused)


def test_a_run_shows_its_answers_and_the_gaps_in_its_log(study, researcher_client):
    complete_run(study)
    page = text_of(researcher_client.get(f"{FIRST}/"))
    assert "What is clustering? Text for what" in page
    assert "steps with no event from the browser" in page


def test_exclusion_needs_a_reason_and_can_be_undone(study, researcher_client):
    complete_run(study)
    for sent, is_included in [
        ({"reason": " "}, True),
        ({"reason": "x"}, False),
        ({"undo": ""}, True),
    ]:
        researcher_client.post(f"{FIRST}/exclude/", sent)
        assert Run.objects.get().is_included == is_included


def test_interview_notes_are_not_overwritten_unseen(study, researcher_client):
    complete_run(study)
    hers, his = (OpenForm(researcher_client, f"{FIRST}/") for _ in range(2))
    hers.send({"interview": "Liked the map"})
    warned = his.after({"interview": "Was tired"})
    assert "Liked the map" in text_of(warned.response)
    assert Run.objects.get().interview == "Liked the map"
    warned.send()
    assert Run.objects.get().interview == "Was tired"


def test_notes_do_not_outlive_an_erasure(study, researcher_client):
    complete_run(study)
    notes = OpenForm(researcher_client, f"{FIRST}/")
    researcher_client.post(f"{FIRST}/erase/", {"label": "P002"})
    assert Run.objects.get().status == "completed"

    researcher_client.post(f"{FIRST}/erase/", {"label": "p001"})
    notes.send({"interview": "Too late"})
    assert Run.objects.values_list("status", "interview").get() == ("withdrawn", "")
    assert "no events" in text_of(researcher_client.get(f"{FIRST}/replay/"))


def test_lost_time_is_offered_and_granted_once(study, researcher_client):
    step = advance(start_run(study), "search")
    step.lost_seconds = 42
    step.save()
    assert "P001 lost 42 s" in text_of(researcher_client.get(f"{STUDY}/"))

    values = OpenForm(researcher_client, f"{FIRST}/", holding="granted").values
    for _ in range(2):
        researcher_client.post(f"{FIRST}/time/", values)
    assert step.run.steps.get(pk=step.pk).deadline == step.deadline + timedelta(seconds=42)
    assert "lost 42 s" not in text_of(researcher_client.get(f"{STUDY}/"))


@pytest.fixture
def people(study, researcher):
    paid = complete_run(study, person="=HYPERLINK(1)", seconds=30)
    oversight.exclude(complete_run(study, person="excluded"), researcher, "Too fast")
    return paid


def test_the_payment_list_has_the_excluded_and_no_formula(people, researcher_client):
    rows = rows_of(researcher_client.get(f"{STUDY}/payments/list.csv"))
    assert [(row["recruitment_id"], row["outcome"], row["minutes"]) for row in rows] == [
        ("'=HYPERLINK(1)", "completed", "7.0"),
        ("excluded", "completed", "0.0"),
    ]
    assert people.study.audit_entries.first().action == "export.payments"


def test_purging_spares_the_unpaid_unless_asked(people, researcher_client):
    researcher_client.post(f"{STUDY}/payments/", {"run": [people.pk, "x"]})
    researcher_client.post(f"{STUDY}/payments/purge/")
    assert [run.recruitment_id for run in Run.objects.all()] == ["", "excluded"]
    researcher_client.post(f"{STUDY}/payments/purge/", {"all": ""})
    assert [run.recruitment_id for run in Run.objects.all()] == ["", ""]


def test_personal_links_use_the_public_address_and_work(study, researcher_client, client, settings):
    settings.PUBLIC_URL = "https://lab.test"
    researcher_client.post(f"{STUDY}/recruit/", {"people": "Zoë, B.\r\n\r\n+44 1\r\nzoë, b."})
    rows = rows_of(researcher_client.get(f"{STUDY}/recruit/links.csv"))
    assert [row["recruitment_id"].lower() for row in rows] == ["zoë, b.", "'+44 1"]
    assert rows[0]["link"].startswith("https://lab.test/join/")
    arrival = client.get(rows[0]["link"].removeprefix("https://lab.test"), follow=True)
    assert "I agree" in text_of(arrival)


def test_prolific_s_placeholders_are_not_encoded(make_study, researcher_client):
    make_study(
        recruitment={"channels": ["prolific"], "codes": {"completed": "A", "no_consent": "B"}}
    )
    page = researcher_client.get(f"{STUDY}/recruit/").text
    assert "http://testserver/join/example/?PROLIFIC_PID={{%PROLIFIC_PID%}}&amp;" in page
