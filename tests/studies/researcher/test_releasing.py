import pytest
from django.core.management import CommandError, call_command

from search.models import Collection
from search.topic_models.records import rename_topic
from studies import lifecycle
from studies.definition import yaml_file
from studies.definition.templates import template_text
from studies.models import AuditEntry, Study
from studies.researcher.changes import changes
from tests.fixtures.html_forms import OpenForm, text_of
from tests.fixtures.people import signed_in
from tests.fixtures.studies import complete_run, start_run, template

STUDY = "/studies/example"
RELEASE = f"{STUDY}/versions/release/"


@pytest.fixture
def edit(researcher_client):
    return lambda page, typed: OpenForm(researcher_client, f"{STUDY}/build/{page}/").send(typed)


def live():
    version = Study.objects.get().live_version
    return version and (version.number, version.cohort)


def test_a_study_is_started_from_a_template(sample, researcher_client):
    typed = {"template": "between", "collection": "sample", "slug": "Mine"}
    assert researcher_client.post("/studies/_new/", typed).url == "/studies/mine/"
    assert Study.objects.get().draft.design == "between"

    for slug, cause in [("mine", "already a study"), ("a: b", "letters, digits")]:
        assert cause in text_of(researcher_client.post("/studies/_new/", typed | {"slug": slug}))


def test_rewording_continues_the_sample(study, edit, researcher_client):
    edit("tasks", {"tasks-0-questions-0-text": "What exactly is clustering?"})
    assert live() == (1, 1)

    review = OpenForm(researcher_client, RELEASE)
    assert review.page.xpath("//ins/text()") == ["exactly "]
    assert "continue the same sample" in text_of(review.response)
    review.send()
    assert live() == (2, 1)
    history = text_of(researcher_client.get(f"{STUDY}/versions/"))
    assert "Tasks › clustering › questions › what › text" in history


def test_a_new_cohort_needs_a_confirmation(study, edit, researcher_client):
    complete_run(study)
    edit("systems", {"systems-0-search-page_size": "20"})
    assert "starts another cohort" in text_of(researcher_client.get(f"{STUDY}/build/"))

    review = OpenForm(researcher_client, RELEASE)
    assert "new cohort, because you changed: systems." in text_of(review.response)
    review.send()
    assert live() == (1, 1)
    review.send(new_cohort="on")
    assert live() == (2, 2)
    assert "counted0 of 24" in text_of(researcher_client.get(f"{STUDY}/"))
    assert "counted1 of 24" in text_of(researcher_client.get(f"{STUDY}/?cohort=1"))


def test_only_what_was_reviewed_is_released(make_study, edit, researcher_client):
    make_study(opened=False)
    review = OpenForm(researcher_client, RELEASE)
    edit("basics", {"title": "Unseen"})
    assert "changed while you were reading" in text_of(review.send())
    assert live() is None


def test_a_renamed_topic_is_a_visible_change(study, sample_model, researcher_client):
    rename_topic(sample_model, 0, "Renamed")
    assert "Renamed" in OpenForm(researcher_client, RELEASE).page.xpath("//ins/text()")


def test_added_moved_and_removed_entries_are_all_in_the_difference():
    data = template().as_data()
    data["steps"]["each"][4:] = reversed(data["steps"]["each"][4:])
    data["systems"][1:] = [{"id": "newest", "search": "keyword-newest"}]
    found = {change.where: change for change in changes(template(), yaml_file.from_data(data))}
    assert set(found) == {"systems", "systems › newest", "steps › each"}
    assert found["steps › each"].after.endswith("resque · sus")
    assert ("removed", "keyword") in found["systems"].pieces


def test_pausing_closing_and_piloting(study, researcher_client):
    for action, state in [("pause", "paused"), ("resume", "open"), ("close", "closed")]:
        researcher_client.post(f"{STUDY}/state/", {"action": action})
        assert Study.objects.get().state == state

    assert study.pilot_key in researcher_client.post(RELEASE, {"pilot": ""}, follow=True).text
    researcher_client.post(f"{STUDY}/state/", {"action": "stop-pilot"})
    assert Study.objects.get().pilot_version is None
    trail = text_of(researcher_client.get(f"{STUDY}/audit/"))
    assert trail.index("rosa Ended the pilot") < trail.index("rosa Paused the study")


def test_a_copy_has_the_definition_and_nothing_else(study, researcher_client):
    start_run(study)
    researcher_client.post(f"{STUDY}/copy/", {"slug": "second"})
    copy = Study.objects.get(slug="second")
    assert copy.draft == template(slug="second")
    assert (copy.state, copy.runs.count(), copy.versions.count()) == ("draft", 0, 0)
    assert copy.salt != study.salt


def test_deleting_needs_the_name_and_stays_on_record(study, researcher, researcher_client):
    complete_run(study)
    lifecycle.close_study(study, researcher)
    researcher_client.post(f"{STUDY}/delete/", {"slug": "other"})
    assert Study.objects.exists()

    listed = researcher_client.post(f"{STUDY}/delete/", {"slug": "example"}, follow=True)
    assert not Study.objects.exists()
    assert AuditEntry.objects.filter(action="study.delete").exists()
    assert "example, with 1 run" in text_of(listed)


def test_the_ethics_pack_holds_every_text_of_its_version(make_study, edit, researcher_client):
    definition = make_study("thesis", slug="example").live_version.definition
    edit("consent", {"consent-text": "Only in the draft"})
    pack = text_of(researcher_client.get(f"{STUDY}/versions/1/ethics/"))

    texts = [item.text for asked in definition.questionnaires for item in asked.items]
    texts += [question.text for task in definition.tasks for question in task.questions]
    texts += [option.text for option in definition.consent.options]
    texts += [" ".join(text.split()[:4]) for text in (definition.consent.text, definition.debrief)]
    texts += ["I do not agree", "Step … of …", "You have withdrawn", "at most 4"]
    assert [text for text in texts if text not in pack] == []
    assert "Only in the draft" not in pack


def test_an_owner_can_declare_a_new_cohort_once(study, edit, researcher_client):
    edit("tasks", {"tasks-0-questions-0-text": "What is clustering not?"})
    review = OpenForm(researcher_client, RELEASE)
    review.send(new_cohort="on")
    review.send(new_cohort="on")
    assert live() == (2, 2)

    edit("basics", {"title": "A typo less"})
    OpenForm(researcher_client, RELEASE).send()
    assert live() == (3, 2)


@pytest.mark.parametrize(("choice", "cohort"), [("on", 2), ("off", 1)])
def test_a_rewritten_task_needs_a_decision(study, edit, researcher_client, choice, cohort):
    edit("tasks", {"tasks-0-title": "Cryptography"})
    study.refresh_from_db()
    lifecycle.start_pilot(study, None)
    piloted = start_run(study, "pilot")

    review = OpenForm(researcher_client, RELEASE)
    assert "largely rewritten" in text_of(review.response)
    review.send()
    assert live() == (1, 1)
    with pytest.raises(CommandError, match="--cohort new"):
        call_command("study", "open", "example")

    review.send(new_cohort=choice)
    piloted.refresh_from_db()
    assert (live(), piloted.cohort) == ((2, cohort), cohort)


def test_an_invited_owner_cannot_reach_another_collection(study, django_user_model):
    Collection.objects.create(name="unpublished")
    guest = django_user_model.objects.create_user("guest")
    study.memberships.create(user=guest, role="owner")
    client = signed_in(guest)
    assert "unpublished" not in client.get(f"{STUDY}/build/").text

    text = template_text("example", collection="unpublished")
    refused = OpenForm(client, f"{STUDY}/build/yaml/").send({"yaml": text})
    assert "only a researcher" in text_of(refused)
    assert Study.objects.get().draft.collection == "sample"
