import pytest
from hypothesis import given
from hypothesis import strategies as st

from lda.text.names import Name, display_name, parse_name

SAME = [
    ["J. Müller", "Muller, J.", r"J. M\"uller", r"J.~M{\"{u}}ller", "MÜLLER, J", "Müller J."],
    ["J. K. Müller", "J.K. Müller", "Müller JK", "Müller J.K.", "Müller, J.-K."],
    ["Jan van der Berg", "van der Berg, Jan", "Berg, Jan van der", "Jan van der Berg (MIT)"],
    ["Martin L. King Jr.", "King, Jr., Martin L.", "King, Martin L., Jr.", "Martin L. King, Jr"],
    ["Wei Li", "Wei LI", "LI, Wei", "WEI LI", "LI Wei"],
    ["Jean-Marc Dupont", "DUPONT Jean-Marc"],
    ["ATLAS Collaboration", "Collaboration, ATLAS"],
    ["Sean O'Neil", "O’Neil, Sean"],
    ["王伟"],
    ["王薇"],
    ["Jan Müller"],
    ["Martin L. King"],
]


def test_spellings_of_a_name_share_a_key_and_other_names_do_not():
    keys = [{parse_name(name).key for name in names} for names in SAME]
    assert [len(group) for group in keys] == [1] * len(SAME), keys
    assert len(set.union(*keys)) == len(SAME)


@pytest.mark.parametrize(
    ("one", "other", "possible"),
    [
        ("J. Müller", "Jan Müller", True),
        ("Michael Jordan", "Michael I. Jordan", True),
        ("Xiao-Ming Li", "Xiaoming Li", True),
        ("Jana Müller", "Jan Müller", False),
        ("Michael B. Jordan", "Michael I. Jordan", False),
        ("J. Möller", "J. Müller", False),
        ("Al King Jr.", "Al King Sr.", False),
    ],
)
def test_who_may_be_the_same_person(one, other, possible):
    assert parse_name(one).may_be(parse_name(other)) is possible
    assert parse_name(other).may_be(parse_name(one)) is possible


def test_names_are_shown_in_reading_order_with_their_letters():
    assert display_name(r"Erd\H{o}s, P{\'a}l (Budapest)") == "Pál Erdős"
    assert display_name("R. D.") == "R. D."


@given(st.text("aJ Ü.,-()\\{}$@王"))
def test_a_key_holds_the_whole_name(written):
    name = parse_name(written)
    assert Name.from_key(name.key) == name
