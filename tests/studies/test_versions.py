import uuid

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone

from jobs.errors import UserError
from search.topic_models.records import delete_model, rename_topic
from studies import access, lifecycle, versions
from studies.definition import yaml_file
from studies.definition.base import DefinitionError
from studies.runs import enrolment
from studies.systems import system_of
from tests.fixtures.sample import fresh_row
from tests.fixtures.studies import advance, start_run, template


def edit(study, change):
    data = study.draft.as_data()
    change(data)
    lifecycle.save_draft(study, None, yaml_file.from_data(data))


def reopen(study, change):
    edit(study, change)
    return lifecycle.open_study(study, None)


def reword(data):
    data["title"] = "Finding papers"
    data["consent"]["text"] = "New terms."
    data["tasks"][0]["questions"][0]["text"] = "What does clustering mean?"
    data["questionnaires"][0]["items"][0]["text"] = "Do you know clustering?"
    data["steps"]["before"].insert(0, {"kind": "text", "text": "Welcome."})
    data["recruitment"]["target"] = 48


def test_opening_twice_makes_one_version(study):
    assert lifecycle.open_study(study, None).number == 1
    assert study.audit_entries.filter(action="study.open").count() == 1


def test_rewording_continues_the_cohort(study):
    version = reopen(study, reword)
    assert (version.number, version.cohort) == (2, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d["systems"][0]["search"].update(explanations=False),
        lambda d: d["tasks"][0].update(id="other"),
        lambda d: d["tasks"][0]["questions"].pop(),
        lambda d: d["steps"]["each"][2].update(minutes=10),
        lambda d: d["steps"]["each"].append({"kind": "questionnaire", "questionnaire": "nasa-tlx"}),
        lambda d: d["questionnaires"][0]["scale"].update(max=7),
        lambda d: d.update(primary=["grade"]),
    ],
)
def test_a_change_of_substance_starts_a_cohort(study, change):
    edit(study, change)
    assert versions.plan(study).starts_cohort
    assert lifecycle.open_study(study, None).cohort == 2


def test_undoing_a_change_returns_to_its_cohort(study):
    reopen(study, lambda d: d.update(primary=["grade"]))
    assert reopen(study, lambda d: d.update(primary=["sus", "resque"], title="New")).cohort == 1


def test_nobodys_run_changes_under_them(study):
    early = start_run(study)
    reopen(study, lambda d: (reword(d), d["steps"]["each"][2].update(minutes=1)))
    late = start_run(study)

    assert (early.version.number, advance(early, "search").seconds) == (1, 900)
    assert (late.version.number, advance(late, "search").seconds) == (2, 60)
    assert "What we record" in early.consent_text
    assert late.consent_text.startswith("New terms.")


def test_a_version_keeps_its_model_and_labels(study, sample_model):
    first = study.live_version
    label = sample_model.labels()[0]
    rename_topic(sample_model, 0, "Renamed")
    assert system_of(first, "topics").label(0) == label
    with pytest.raises(UserError, match="A study uses"):
        delete_model(sample_model)

    newer = fresh_row(sample_model, key=uuid.uuid4(), chosen=timezone.now())
    newer.folder.symlink_to(sample_model.folder)
    reworded = reopen(study, reword)
    assert (reworded.cohort, system_of(reworded, "topics").label(0)) == (1, "Renamed")
    assert reopen(study, lambda d: d["systems"][0].update(model=newer.pk)).cohort == 2


def test_previews_leave_no_trace_in_the_history(study, researcher):
    edit(study, lambda d: d.update(primary=["grade"]))
    for _ in range(enrolment.PREVIEWS_KEPT + 2):
        enrolment.start_preview(study, researcher, 1)
    assert study.history.count() == 1
    assert study.runs.count() == enrolment.PREVIEWS_KEPT


def test_a_draft_may_be_incomplete_but_cannot_open(make_study):
    study = make_study(opened=False, collection="absent", tasks=[])
    with pytest.raises(DefinitionError) as caught:
        lifecycle.open_study(study, None)
    assert [problem.field for problem in caught.value.problems] == ["tasks", "collection"]


def test_only_owners_change_a_study(study, django_user_model):
    analyst, outsider = (django_user_model.objects.create_user(n, is_staff=True) for n in "ao")
    study.memberships.create(user=analyst, role="analyst")
    with pytest.raises(PermissionDenied):
        lifecycle.close_study(study, analyst)
    with pytest.raises(Http404):
        lifecycle.close_study(study, outsider)


def test_a_study_with_no_owner_belongs_to_the_first_researcher(researcher, django_user_model):
    second = django_user_model.objects.create_user("second", is_staff=True)
    study = lifecycle.create_study(template(), None)
    assert (access.role_of(researcher, study), access.role_of(second, study)) == ("owner", None)
    assert (list(access.studies_of(researcher)), list(access.studies_of(second))) == ([study], [])


def test_rubrics_written_after_closing_need_no_reopening(study):
    lifecycle.close_study(study, None)
    edit(study, lambda data: data["tasks"][0].update(rubric="Be strict."))
    edit(study, lambda data: data["tasks"][1].update(title="Ciphers", rubric="About ciphers."))
    first, second = versions.cohort_definition(study.history.last()).tasks
    assert (first.rubric, second) == ("Be strict.", study.live_version.definition.tasks[1])
