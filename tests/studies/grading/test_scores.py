import pytest

from studies.definition.schema import Grading
from studies.grading.answers import Standing
from studies.grading.scores import task_score
from studies.grading.summary import summarise


def marked(*marks, **more):
    return Standing(dict(enumerate(marks)), dict(enumerate(marks)), **more)


@pytest.mark.parametrize(
    ("rules", "score"),
    [
        ({}, (2 * 3 + 4 + 1) / 4),
        ({"graders": "median"}, (2 * 2 + 4 + 1) / 4),
        ({"questions": "sum"}, 2 * 3 + 4 + 1),
        ({"blanks": "skip"}, (2 * 3 + 4) / 3),
        ({"blanks": "missing"}, None),
    ],
)
def test_the_definition_says_how_marks_combine(rules, score):
    answers = [(2, marked(2, 2, 5)), (1, marked(1, 2, settled=4)), (1, None)]
    assert task_score(answers, Grading(**rules)) == score


def test_a_task_has_no_grade_until_all_its_answers_are_marked():
    assert task_score([(1, marked(5)), (1, marked())], Grading()) is None
    assert task_score([(1, None)], Grading(blanks="skip")) is None


def test_the_number_of_graders_picks_the_measure_of_agreement():
    assert summarise([marked(1), marked()]).agreement is None
    assert "kappa was 1.00" in summarise([marked(1, 1), marked(4, 4)]).text
    assert "alpha was 1.00" in summarise([marked(1, 1, 1), marked(4, 4)]).text
    assert "kappa was undefined" in summarise([marked(3, 3)]).text
