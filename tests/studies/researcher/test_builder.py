import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies import lifecycle
from studies.definition import yaml_file
from studies.definition.questionnaire import Questionnaire
from studies.definition.schema import Definition
from studies.models import Study
from studies.researcher.builder.inputs import Input, ItemChoice
from studies.researcher.builder.layout import inner_model
from studies.researcher.builder.questionnaire_form import QuestionnaireSection
from studies.researcher.builder.sections import FORMS
from tests.fixtures.html_forms import OpenForm, text_of
from tests.fixtures.studies import template


@pytest.fixture
def draft(make_study):
    return make_study(opened=False)


@pytest.fixture
def form(researcher_client):
    return lambda page: OpenForm(researcher_client, f"/studies/example/build/{page}/")


def saved():
    return Study.objects.get().draft


def unusual_study():
    """Values that a careless form would drop, reorder or round."""
    data = template("thesis", slug="example").as_data()
    data |= {"seed": 2**62 + 1, "notes": "<b>&amp;</b></textarea>\n\n  indented", "language": "de"}
    data["primary"] = ["queries", "grade", "sus", "no-longer-measured"]
    data["recruitment"] |= {"channels": ["lab", "link"], "idle_minutes": 61.125}
    data["recruitment"]["codes"]["completed"] = "0123"
    data["systems"][0] |= {"model": 999}
    data["systems"][0]["search"] |= {"feedback": ["topics", "keywords"]}
    data["systems"][1]["search"] |= {"explanations": False, "topics_shown": 7, "feedback": []}
    data["systems"].append({"id": "mine", "search": {"kind": "outside", "url": "https://a.test/s"}})
    data["tasks"][0]["judgments"] = {"an id with spaces": 2, "1307.8060": 0}
    data["tasks"][0]["questions"][0]["weight"] = 1 / 3
    items = [
        {"id": "a", "text": "no", "reversed": True, "subscale": "s", "required": False},
        {"id": "b", "text": "B", "scale": {"min": -1, "max": 1, "labels": ["", "Mid", ""]}},
        {"id": "c", "text": "C", "kind": "choice", "options": ["no", "a, b"], "expect": "no"},
        {"id": "d", "text": "D", "kind": "number", "min": 0, "max": 1e-7},
    ]
    data["questionnaires"].append({"id": "odd", "title": "Ünï 李", "items": items})
    data["screening"].append({"questionnaire": "odd", "item": "c", "accept": ["a, b"]})
    return yaml_file.from_data(data)


@pytest.mark.parametrize("make", [lambda: template("between", slug="example"), unusual_study])
def test_saving_every_form_untouched_loses_nothing(sample, researcher, form, make):
    definition = make()
    lifecycle.create_study(definition, researcher)
    own = [f"questionnaires/{questionnaire.id}" for questionnaire in definition.questionnaires]
    for page in [*FORMS, *own, "yaml"]:
        assert form(page).send().status_code == 302, page
        assert saved().as_data() == definition.as_data(), page


def test_every_field_of_the_definition_has_a_control(draft):
    def uncovered(parts, model):
        left = set(model.model_fields)
        for part in flattened(parts):
            left -= {part.key, "questionnaire"} if isinstance(part, ItemChoice) else {part.key}
            if not isinstance(part, Input):
                left |= uncovered(part.parts, inner_model(model, part.key))
        return left

    def flattened(parts):
        return [p for part in parts for p in ([part] if part.key else flattened(part.parts))]

    parts = [part for layout in FORMS.values() for part in layout(draft.draft)]
    assert uncovered(parts, Definition) == {"slug", "questionnaires"}
    assert uncovered(QuestionnaireSection("").parts, Questionnaire) == set()


def test_an_error_is_shown_at_its_field_and_keeps_what_was_typed(draft, form):
    before = saved()
    typed = {"steps-each-2-minutes": "15 min", "steps-each-1-text": "Half a sentence"}
    refused = form("steps").after(typed)
    assert "Expected a number" in refused.error_at("steps-each-2-minutes")
    assert "For each task, step 3, Time limit" in text_of(refused.response)
    assert refused.values["steps-each-1-text"] == ["Half a sentence"]
    assert saved() == before


def test_entries_are_added_moved_and_removed_before_anything_is_saved(draft, form):
    steps = form("steps").after({"steps-each-2-minutes": "7.5"}, rearrange="remove:steps-each-1")
    steps = steps.after(rearrange="up:steps-each-4").after(rearrange="add:steps-after")
    assert saved() == draft.draft

    steps.send({"steps-after-1-questionnaire": "nasa-tlx"})
    each = [(step.questionnaire or step.kind, step.minutes) for step in saved().steps.each]
    assert each[:3] == [("explanation", None), ("search", 7.5), ("answers", 5)]
    assert each[3:] == [("resque", None), ("sus", None)]
    assert saved().steps.after[1].questionnaire == "nasa-tlx"


def test_an_unfinished_draft_is_saved_and_says_what_is_left(draft, form):
    form("systems").after(rearrange="add:systems").send()
    assert len(saved().systems) == 3
    assert "3 systems need 3 tasks" in text_of(form("tasks").response)
    assert "The explanation step needs one" in form("systems").error_at("systems-2-explanation")


def test_fields_of_another_kind_are_dropped_with_the_kind(draft, form):
    form("questionnaires/closing").send({"items-0-kind": "text"})
    assert saved().questionnaire("closing").items[0].options == ()


def test_editors_of_different_parts_keep_each_other_s_work(draft, form):
    basics, recruitment = form("basics"), form("recruitment")
    basics.send({"title": "Hers"})
    recruitment.send({"recruitment-target": "48"})
    assert (saved().title, saved().recruitment.target) == ("Hers", 48)


def test_editors_of_one_part_are_warned(draft, form):
    hers, his = form("basics"), form("basics")
    hers.send({"title": "Hers"})
    assert hers.send({"title": "Hers"}).status_code == 302, "a double click is no conflict"

    warned = his.after({"notes": "His"})
    assert warned.page.xpath("//del/text()") == ["Hers"]
    assert (saved().title, saved().notes) == ("Hers", "")
    warned.send()
    assert saved().notes == "His"


def test_adding_an_entry_does_not_hide_a_conflict(draft, form):
    hers, his = form("tasks"), form("tasks")
    hers.send({"tasks-0-title": "Hers"})
    assert "was changed while" in text_of(his.after(rearrange="down:tasks-0").send())


def test_a_stale_file_does_not_overwrite_a_form(draft, form):
    stale = form("yaml")
    form("basics").send({"title": "Hers"})
    assert "was changed while" in text_of(stale.send())
    assert saved().title == "Hers"


def test_a_file_with_an_error_names_the_line(draft, form):
    text = lifecycle.draft_as_yaml(draft).replace("minutes: 15", "minutes: soon")
    line = text[: text.index("soon")].count("\n") + 1
    refused = form("yaml").after(upload=SimpleUploadedFile("s.yaml", text.encode("utf-16")))
    assert f"Line {line}, steps.each[3].minutes: Expected a number" in text_of(refused.response)
    assert "soon" in refused.values["yaml"][0]


def test_a_download_loads_as_the_same_study(draft, form, researcher_client):
    form("basics").send({"notes": "Yes: no\n\n# not a comment"})
    text = researcher_client.get("/studies/example/versions/draft.yaml").content
    upload = SimpleUploadedFile("s.yaml", text.replace(b"slug: example", b"slug: again"))
    researcher_client.post("/studies/_new/", {"upload": "", "file": upload})
    again, first = Study.objects.all()
    assert again.draft.as_data() == first.draft.as_data() | {"slug": "again"}


def test_a_renamed_questionnaire_is_followed(make_study, form):
    make_study("thesis", slug="example", opened=False)
    old = saved().screening[0].questionnaire
    form(f"questionnaires/{old}").send({"id": "Prior"})
    assert saved().screening[0].questionnaire == saved().steps.before[0].questionnaire == "prior"


def test_a_published_questionnaire_is_adapted_and_restored(draft, form, researcher_client):
    form("questionnaires/sus").send({"items-0-text": "Mine"})
    assert saved().questionnaire("sus").items[1].reversed
    assert saved().questionnaire("sus").items[0].text == "Mine"
    researcher_client.post("/studies/example/build/questionnaires/sus/remove/")
    assert saved() == draft.draft


def test_a_new_questionnaire_cannot_replace_another(draft, form):
    typed = {"id": "closing", "title": "Again", "items-0-text": "How?"}
    assert "used twice" in text_of(form("questionnaires/_new").send(typed))


def qrels(text, encoding="utf-8"):
    return {"tasks-0-judgments-file": SimpleUploadedFile("qrels", text.encode(encoding))}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_judgments_are_taken_from_one_topic(draft, form, encoding):
    upload = qrels("1 0 a 1\r\n\r\n2\t0\tb\t2\r\n2 0 c 0\r\n", encoding)
    tasks = form("tasks").after(upload | {"tasks-0-judgments-topic": "2"}, rearrange="down:tasks-0")
    assert "2 judgments, 1 of them relevant. Not in the collection: 2" in text_of(tasks.response)
    tasks.send()
    assert saved().task("clustering").judgments == {"b": 2, "c": 0}


@pytest.mark.parametrize(
    ("text", "topic", "cause"),
    [
        ("1 0 a 1\n2 0 b 1", "", "2 topics"),
        ("1 0 a 1", "7", "the first are: 1"),
        ("1 0 a 1\n1 0 b", "1", "Judgment 2"),
        ("\n", "", "no judgments"),
    ],
)
def test_bad_judgments_name_the_cause(draft, form, text, topic, cause):
    refused = form("tasks").after(qrels(text) | {"tasks-0-judgments-topic": topic})
    assert cause in refused.error_at("tasks-0-judgments-file")
