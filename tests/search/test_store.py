from hypothesis import given
from hypothesis import strategies as st

from search.store import Folder, writing

words = st.text("abAé", max_size=4)


@given(strings=st.lists(words, max_size=70).map(sorted), other=words)
def test_stored_keys_are_searched_like_a_list(tmp_path_factory, strings, other):
    path = tmp_path_factory.mktemp("store") / "folder"
    with writing(path) as writer:
        writer.keys("words", strings)
    stored = Folder(path).keys("words")

    for wanted in [*strings, other, "ü", "\ud800"]:
        same = [i for i, string in enumerate(strings) if string == wanted]
        alike = [i for i, string in enumerate(strings) if string.lower() == wanted.lower()]
        assert stored.find(wanted) == next(iter(same), None)
        assert stored.find_any_case(wanted) == next(iter(same + alike), None)
    assert [strings[i] for i in stored.with_prefix(other)] == [
        string for string in strings if string.startswith(other)
    ]
