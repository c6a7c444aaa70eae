import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.errors import UserError
from studies.definition import yaml_file
from studies.definition.base import DefinitionError
from studies.definition.templates import TEMPLATES, template_text

EXAMPLE = template_text("example")
CLEAN = yaml_file.parse(EXAMPLE)


def problems_in(text):
    with pytest.raises(DefinitionError) as caught:
        yaml_file.parse(text)
    return caught.value.problems


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_survives_the_round_trip(name):
    definition = yaml_file.parse(template_text(name))
    assert yaml_file.parse(yaml_file.dump(definition)) == definition


AWKWARD = st.sampled_from(
    ["no", "null", "~", "0123", "1e3", "1.10", "a: b", "- x", "#", "*a*", "="]
)
ANY_TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("\n\t '\"\x85"))


@given(AWKWARD | ANY_TEXT)
def test_any_text_survives_the_round_trip(text):
    small = {"slug": "s", "title": "t", "collection": "c", "consent": {"text": "c"}}
    task = {"id": "t", "title": f"x{text}", "keywords": [text], "judgments": {text: 1}}
    definition = yaml_file.from_data(small | {"debrief": text, "tasks": [task]})
    assert yaml_file.parse(yaml_file.dump(definition), complete=False) == definition


def test_yaml_does_not_guess_at_answers_codes_or_paper_ids():
    text = (
        EXAMPLE.replace("[The first system, The second system, No preference]", "[yes, no, 1.50]")
        .replace("  target: 24", "  codes: {completed: 00123}")
        .replace("    title: Clustering", "    title: C\n    judgments: {1307.8060: 2, CS/01: 0}")
    )
    definition = yaml_file.parse(text)
    assert definition.questionnaire("closing").items[0].options == ("yes", "no", "1.50")
    assert definition.recruitment.codes.completed == "00123"
    assert definition.task("clustering").judgments == {"1307.8060": 2, "CS/01": 0}


def test_judgments_can_be_pasted_as_trec_lines():
    lines = "    title: C\n    judgments: |\n      7 0 a1 1\n\n      7 0 B2 0"
    text = EXAMPLE.replace("    title: Clustering", lines)
    assert yaml_file.parse(text).task("clustering").judgments == {"a1": 1, "B2": 0}
    assert "2 topics" in problems_in(text.replace("7 0 B2", "8 0 B2"))[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end):
    text = EXAMPLE.replace("title: Clustering", "title: Größe, “café” – naïve")
    saved = text.replace("\n", line_end).encode(encoding)
    assert yaml_file.decode(saved) == text


def test_a_file_whose_encoding_cannot_be_told_says_how_to_save_it():
    with pytest.raises(UserError, match="Save it as UTF-8"):
        yaml_file.decode(b"\x00\x81\x8d\xff" * 100)


def test_names_and_choices_may_be_in_any_case():
    text = (
        EXAMPLE.replace("design: within", "Design: Within")
        .replace(
            "kind: keyword", "KIND: KEYWORD\n      Feedback: [Keywords, Papers, Authors, Topics]"
        )
        .replace("idle_minutes", "Idle minutes")
        .replace("[sus, resque]", "[SUS, ResQue]")
    )
    assert yaml_file.parse(text) == CLEAN


@pytest.mark.parametrize(
    ("old", "new", "field", "words"),
    [
        ("minutes: 15", "minutes: 1,5", "steps.each[3].minutes", "with a point"),
        ("minutes: 15", "minuets: 15", "steps.each[3].minuets", "no such field"),
        ("kind: keyword", "kind: google", "systems[2].search.kind", "topics-classic"),
        ("target: 24", "target: 0", "recruitment.target", "greater than"),
        ("idle_minutes: 60", "idle_minutes: 10", "recruitment.idle_minutes", "longest step"),
        ("questionnaire: resque", "questionnaire: sas", "steps.each[6].questionnaire", "umux-lite"),
        ("[sus, resque]", "[sus, speed]", "primary[2]", "papers_saved"),
        ("design: within", "slug: again", "slug", "twice"),
        ("kind: choice", "kind: poll", "questionnaires[2].items[1].kind", "likert"),
    ],
)
def test_an_error_names_its_field_and_line(old, new, field, words):
    text = EXAMPLE.replace(old, new)
    problem = problems_in(text)[0]
    assert (problem.field, problem.line) == (field, line_of(text, new))
    assert words in problem.message


def test_broken_yaml_names_its_line():
    text = EXAMPLE.replace("title: Clustering", "title: Clustering: a survey")
    assert problems_in(text)[0].line == line_of(text, "a survey")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a study"),
        ("just words", "not a study"),
        ("a: " + "[" * 200, "levels deep"),
        ("a: " + "x" * yaml_file.MAX_BYTES, "limit"),
        ("a: 1\n---\nb: 2", "one study"),
        ("a: \x01", "control character"),
        ("a: &a [*a]", "quote"),
        (
            "a0: &a0 [x, x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)),
            "expands",
        ),
    ],
    ids=range(8),
)
def test_what_is_not_a_study_is_refused(text, words):
    assert words in problems_in(text)[0].message


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (lambda d: d["tasks"].pop(), "tasks"),
        (lambda d: d["systems"].pop(), "systems"),
        (lambda d: d["steps"]["each"].pop(2), "steps.each"),
        (lambda d: d["steps"]["each"].reverse(), "steps.each"),
        (lambda d: d["steps"]["after"].append({"kind": "search"}), "steps.after[2].kind"),
        (lambda d: d["tasks"][1].update(questions=[]), "tasks[2].questions"),
        (lambda d: d["tasks"][1].update(id="clustering"), "tasks"),
        (lambda d: d.update(primary=[]), "primary"),
        (lambda d: d["recruitment"].update(channels=["prolific"]), "recruitment.codes.completed"),
        (lambda d: d.update(screening=[{"questionnaire": "sus", "item": "q1"}]), "screening[1]"),
        (lambda d: d["questionnaires"][0]["items"][0].update(expect="9"), "questionnaires[1]"),
    ],
)
def test_fields_that_do_not_fit_together_are_named(change, field):
    data = CLEAN.as_data()
    change(data)
    with pytest.raises(DefinitionError) as caught:
        yaml_file.parse(yaml_file.dump(yaml_file.from_data(data)))
    assert caught.value.problems[0].field == field
