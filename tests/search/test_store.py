from bisect import bisect_left

from hypothesis import given
from hypothesis import strategies as st

from search.store import Strings, offsets_of

words = st.text("abé", max_size=4)


@given(st.integers(0, 70).flatmap(lambda n: st.lists(words, min_size=n, max_size=n)), words)
def test_stored_strings_are_searched_like_a_sorted_list(strings, other):
    strings.sort()
    encoded = [string.encode() for string in strings]
    stored = Strings(b"".join(encoded), offsets_of([len(each) for each in encoded]))

    for wanted in [*strings, other, "ü"]:
        assert stored.place_of(wanted) == bisect_left(strings, wanted)
        assert stored.find(wanted) == (strings.index(wanted) if wanted in strings else None)
    assert [strings[i] for i in stored.with_prefix(other)] == [
        string for string in strings if string.startswith(other)
    ]
