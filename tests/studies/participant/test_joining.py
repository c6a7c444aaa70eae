import pytest
from django.test import Client

from studies import lifecycle
from studies.models import Event, Run
from studies.participant.entry import join_url, preview_response
from studies.runs import oversight
from tests.fixtures.participants import Visitor
from tests.fixtures.studies import advance, complete_run

CODES = {
    name: name.upper() for name in ("completed", "screened_out", "no_consent", "full", "withdrawn")
}
ON_PROLIFIC = {"channels": ["prolific"], "codes": CODES}


def prolific_link(study, person):
    return f"{join_url(study)}?PROLIFIC_PID={person}&STUDY_ID=s1&SESSION_ID=x1"


def test_opening_a_link_stores_nothing_and_does_not_use_it_up(study, researcher):
    (link,) = oversight.create_personal_links(study, researcher, ["ada@example.org"])
    url = join_url(study, personal=link)
    scanner = Visitor().open(url)
    assert "Before you begin" in scanner.text
    assert link.key not in scanner.url + scanner.text
    assert not Run.objects.exists()
    assert not Event.objects.exists()

    assert Visitor().join(url).run.recruitment_id == "ada@example.org"


def test_consent_stores_its_text_time_and_options_but_no_address(study):
    run = Visitor(REMOTE_ADDR="203.0.113.9").join(join_url(study), option="sharing").run
    assert study.draft.consent.text in run.consent_text
    assert run.consented_at
    assert run.consent_options == {"sharing": True}
    assert "203.0.113.9" not in str(Run.objects.values()[0])
    assert Visitor().join(join_url(study)).run.consent_options == {"sharing": False}


def test_a_double_click_on_consent_starts_one_run(study):
    visitor = Visitor().open(join_url(study))
    fields = visitor.hidden_fields() | {"consent": "yes"}
    for client in (Client(), Client()):
        client.post(visitor.url, fields)
    assert Run.objects.count() == 1


def test_consent_is_to_the_text_that_was_read(study, researcher):
    visitor = Visitor().open(join_url(study))
    lifecycle.save_draft(study, researcher, study.draft.model_copy(update={"title": "Changed"}))
    lifecycle.open_study(study, researcher)
    assert "read this page again" in visitor.submit(consent="yes").text
    assert not Run.objects.exists()


def test_the_same_recruitment_id_resumes_its_run(make_study):
    study = make_study(recruitment=ON_PROLIFIC)
    first = Visitor().join(prolific_link(study, "5f0c")).answer()
    second = Visitor().open(prolific_link(study, "5f0c"))
    assert "Welcome back" in second.text
    assert second.submit().url == first.url
    assert Run.objects.get().recruitment_detail == {"STUDY_ID": "s1", "SESSION_ID": "x1"}

    assert first.join(prolific_link(study, "other")).run.recruitment_id == "other"


def test_each_way_out_has_its_own_page_and_code(make_study):
    study = make_study("thesis", recruitment=ON_PROLIFIC | {"target": 1})
    declined = Visitor().open(prolific_link(study, "a")).submit(consent="no")
    assert not any(Run.objects.values_list("recruitment_id", "recruitment_hash", "consented_at")[0])

    expert = Visitor().join(prolific_link(study, "b")).answer(clustering="5")
    leaver = Visitor().join(prolific_link(study, "c")).answer()
    turned_away = Visitor().open(prolific_link(study, "d"))
    leaver.open(f"/run/{leaver.run.pk}/withdraw/").submit()
    finisher = Visitor().join(prolific_link(study, "a"))
    advance(finisher.run)

    pages = [finisher.reload(), expert, declined, turned_away, leaver]
    for code, visitor in zip(CODES.values(), pages, strict=True):
        assert visitor.find("//*[@data-completion-code]/text()") == [code]
        assert f"https://app.prolific.com/submissions/complete?cc={code}" in visitor.text
    assert len({visitor.find("//h1/text()")[0] for visitor in pages}) == 5
    assert "What this study was about" in finisher.text
    assert "Backups and exports" in leaver.text
    assert "You have withdrawn" in Visitor().open(prolific_link(study, "c")).submit().text


def test_withdrawing_later_needs_only_the_code(study):
    visitor = Visitor().join(join_url(study))
    (code,) = visitor.find("//*[@data-withdrawal-code]/text()")
    elsewhere = Visitor().open("/withdraw/")
    assert "no data under that code" in elsewhere.submit(code="AAAA-BBBB").text
    assert "You have withdrawn" in elsewhere.submit(code=code).text
    assert visitor.run.status == "withdrawn"


def test_a_lab_computer_needs_an_explicit_next_participant(make_study):
    study = make_study(recruitment={"channels": ["lab"]})
    computer = Visitor().join(join_url(study, lab=True))
    first, first_page = computer.run, computer.url
    assert "Welcome back" in computer.open(join_url(study, lab=True)).text

    computer.submit(f"/run/{first.pk}/next/").submit(consent="yes")
    assert computer.run != first
    assert "Next participant" in computer.submit(f"/run/{computer.run.pk}/withdraw/").text
    assert computer.open(first_page).status == 404


@pytest.mark.parametrize(
    "query", ["", "?lab=guess", "?invite=guess", "?PROLIFIC_PID={{%PROLIFIC_PID%}}", "?invite=%00"]
)
def test_a_wrong_link_admits_nobody(make_study, query):
    study = make_study(recruitment={"channels": ["lab", "invitation", "prolific"], "codes": CODES})
    assert Visitor().open(join_url(study) + query).submit(consent="yes").status == 403


def test_a_mistyped_link_does_not_shut_out_the_right_one(study):
    visitor = Visitor().open(f"{join_url(study)}?invite=mistyped")
    assert visitor.join(join_url(study)).run.channel == "link"


def test_the_open_link_keeps_a_prolific_id(study):
    assert Visitor().join(prolific_link(study, "5f0c")).run.recruitment_id == "5f0c"


def test_a_preview_shows_any_sequence_from_consent_on(study, researcher, rf):
    request, visitor = rf.post("/"), Visitor()
    request.user = researcher
    response = preview_response(request, study, 4)
    visitor.client.cookies = response.cookies

    assert "this run does not count" in visitor.open(response.url).text
    advance(visitor.submit(consent="yes").run)
    assert (visitor.run.sequence, visitor.run.holds_place) == (4, False)
    assert visitor.reload().find("//*[@data-completion-code]/text()") == ["PREVIEW"]


def test_a_pilot_needs_its_link_and_works_before_opening(make_study, researcher):
    study = make_study(opened=False)
    lifecycle.start_pilot(study, researcher)
    assert Visitor().open(join_url(study)).status == 404
    assert Visitor().open(f"{join_url(study)}pilot/").status == 403
    assert Visitor().join(join_url(study, pilot=True)).run.mode == "pilot"


@pytest.mark.parametrize(
    ("change", "words"), [(lifecycle.pause_study, "paused"), (lifecycle.close_study, "closed")]
)
def test_pausing_or_closing_stops_newcomers_only(study, researcher, change, words):
    inside, reading = Visitor().join(join_url(study)).answer(), Visitor().open(join_url(study))
    change(study, researcher)

    assert words in reading.submit(consent="yes").text
    assert "How it works" in inside.open(join_url(study)).submit().text
    advance(inside.run)
    assert Run.objects.get().is_included


def test_someone_who_found_no_place_can_come_back(make_study, researcher):
    study = make_study(recruitment={"target": 1})
    slow = Visitor().join(join_url(study))
    quick = complete_run(study)
    assert "All places are taken" in slow.answer().submit().text

    oversight.exclude(quick, researcher, "Too quick.")
    assert "How it works" in slow.submit().text


def test_a_study_can_require_a_desktop(make_study):
    study = make_study(recruitment={"require_desktop": True})
    phone = Visitor(HTTP_USER_AGENT="Mozilla/5.0 (iPhone) Mobile/15E148").open(join_url(study))
    assert "laptop or desktop" in phone.submit(consent="yes").text
    assert not Run.objects.exists()


def test_the_pages_speak_the_studys_language(make_study, translate):
    translate("de", "Before you begin", "Bevor Sie beginnen")

    page = Visitor().open(join_url(make_study(language="de")))
    assert (page.find("/html/@lang"), page.find("//h1/text()")) == (["de"], ["Bevor Sie beginnen"])


def test_someone_who_has_finished_is_not_told_that_they_will_go_on(study):
    visitor = Visitor().join(join_url(study))
    run = visitor.run
    assert "go on from where" in visitor.open(join_url(study)).text
    visitor.submit(f"/run/{run.pk}/withdraw/")
    assert "see your last page" in visitor.open(join_url(study)).text
