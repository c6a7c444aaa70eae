import pytest
from hypothesis import given
from hypothesis import strategies as st

from studies.definition.questionnaire import Questionnaire
from studies.definition.standard import standard_questionnaires

STANDARD = standard_questionnaires()


def score(name, ratings, subscale=None):
    questionnaire = STANDARD[name]
    answers = {item.id: rating for item, rating in zip(questionnaire.items, ratings, strict=True)}
    return questionnaire.score(answers, subscale)


def test_four_questionnaires_ship_with_their_citations():
    sizes = {name: len(questionnaire.items) for name, questionnaire in STANDARD.items()}
    assert sizes == {"sus": 10, "resque": 15, "nasa-tlx": 6, "umux-lite": 2}
    assert all(questionnaire.citation for questionnaire in STANDARD.values())


@given(st.lists(st.integers(1, 5), min_size=10, max_size=10))
def test_sus_is_scored_by_brookes_rule(ratings):
    odd, even = ratings[0::2], ratings[1::2]
    assert score("sus", ratings) == 2.5 * (sum(r - 1 for r in odd) + sum(5 - r for r in even))


def test_the_other_scores_follow_their_formulas():
    assert score("umux-lite", [6, 4]) == pytest.approx((6 + 4 - 2) / 12 * 100)
    assert score("nasa-tlx", [10, 0, 35, 100, 55, 40]) == 40
    assert score("nasa-tlx", [10, 0, 35, 100, 55, 40], "effort") == 55
    assert score("resque", [1, 2, 3, 4, 5] * 3) == 3


def test_a_missing_answer_leaves_the_score_missing():
    assert score("sus", [3] * 9 + [None]) is None


def test_reversal_subscales_and_attention_checks():
    items = [
        {"id": "a", "text": "A", "subscale": "ease"},
        {"id": "b", "text": "B", "subscale": "ease", "reversed": True},
        {"id": "c", "text": "C", "subscale": "trust"},
        {"id": "check", "text": "Choose 2", "expect": 2},
        {"id": "age", "text": "Age", "kind": "number"},
    ]
    own = Questionnaire(id="own", title="Own", scoring="sum", scale={"max": 7}, items=items)
    answers = {"a": 6, "b": 1, "c": None, "check": 2, "age": 40}

    assert own.subscales == ["ease", "trust"]
    assert own.score(answers, "ease") == 13
    assert own.score(answers | {"c": 4}) == 17
    assert [own.item("check").passes(n, "") for n in (2, 3, None)] == [True, False, False]
