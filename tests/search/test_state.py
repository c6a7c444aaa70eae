from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from search.state import MAX_PAGE, SearchState, Tick

values = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), min_size=1)
ticks = st.lists(
    st.builds(
        Tick, st.sampled_from(["keyword", "paper", "author", "topic"]), values, st.booleans()
    ),
    unique_by=lambda tick: tick[:2],
).map(tuple)


@given(values.map(lambda text: " ".join(text.split())), ticks, ticks, values, st.integers(1, 99))
def test_a_state_survives_its_url(query, ticked, applied, item, page):
    state = SearchState(query, ticked, page, "paper", item, applied=applied, year_to=2001)
    assert SearchState.parse(state.query_string()) == state
    assert SearchState.parse(QueryDict(state.query_string())) == state


def test_a_later_mark_replaces_an_earlier_one_and_untick_removes_it():
    state = SearchState.parse("tick=p:1&tick=w:web&tick=-p:1&tick=t:2&untick=w:web")
    assert state.ticks == (Tick("paper", "1", more=False), Tick("topic", "2"))


def test_going_on_applies_the_ticks_and_returns_to_the_results():
    state = SearchState.parse("q=web&tick=w:page&used=w:old&more=p3&view=author&item=x&go=1")
    assert state.query_string() == "q=web&tick=w:page&used=w:page"


def test_malformed_parameters_are_ignored():
    assert SearchState.parse("page=x&from=-1&to=²&view=admin&tick=z:1&tick=p:&at=") == SearchState()
    assert SearchState.parse("page=99999").page == MAX_PAGE
    assert SearchState.parse("q=a%00b").query == "a b"
