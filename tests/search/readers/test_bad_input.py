import gzip
import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jobs.errors import UserError
from search.readers import limits
from search.readers.columns import FIELDS
from search.readers.tables import read_table
from tests.fixtures.arxiv import oai_reply

WHOLE = {
    "json lines": '{"title": "One"}\n{"title": "Two", "abstract": "The end"}\n',
    "json": '[{"title": "One"},\n{"title": "Two", "abstract": "The end"}]\n',
    "xml": "<a><article><title>One</title></article><article><title>The end</title></article></a>",
    "bibtex": "@misc{a, title={One}}\n@misc{b,\n title={The end}\n}\n",
    "ris": "TY  - JOUR\nTI  - One\nER  -\nTY  - JOUR\nTI  - The end\nER  -\n",
    "quoted csv": 'title,abstract\nOne,A\nTwo,"The end"\n',
    "csv": "title,abstract,year,url\nOne,A,2020,\nTwo,The end,2021,\n",
}
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("format", WHOLE)
def test_a_truncated_file_is_refused(read, format):
    text = WHOLE[format]
    assert len(read(text)) == 2
    with pytest.raises(UserError, match=r"papers, line \d.*truncated"):
        read(text[: text.index("end")])
    with pytest.raises(UserError, match="truncated"):
        read(gzip.compress(text.encode())[:-10])


@pytest.mark.parametrize("format", WHOLE)
def test_an_oversized_record_is_refused(read, format, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 1000)
    filler = "word " * 60_000 if "json" in format or format == "csv" else "word\n" * 60_000
    with pytest.raises(UserError, match="longer than the limit"):
        read(WHOLE[format].replace("The end", filler))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Rate exceeded.", "server's error reply"),
        ("<html><body><h1>Retry after 10 seconds</h1></body></html>", "Retry after 10"),
        ("<!DOCTYPE html><html><article>Sign in</article></html>", "web page"),
        (oai_reply('<error code="badArgument">No such set</error>'), "badArgument: No such set"),
        ("<feed><entry><title>Error</title><summary>bad id</summary></entry></feed>", "bad id"),
        ("<a><article><title>R <b> D</title></article></a>", "not well formed"),
        ("<article><title>Whole</title></article><arti", "truncated"),
        ("<PubmedArticleSet><Article><Abstract>A</Abstract></Article>", "PubMed format"),
        ("title,authors\nA study of search engines,Иванов".encode("cp1251"), "Save it as UTF-8"),
        ("title,authors\nA study of search engines,Wałęsa".encode("cp1250"), "Save it as UTF-8"),
        ("title,authors\nA study of search engines,山田太郎".encode("cp932"), "Save it as UTF-8"),
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .xlsx"),
        (b"PK\x03\x04 and no more", "truncated or damaged"),
        ("[" * 100_000 + "{}", "nested too deeply"),
        ('title,abstract\n"One,A\nTwo,"B"\nThree,C\n', "line 2: a quoted cell is not closed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@pytest.mark.parametrize("padding", [0, 300_000])
def test_entities_are_never_expanded(read, write, padding):
    secret = write("secret", "hidden")
    declaration = f'<!DOCTYPE a [{" " * padding}<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(UserError, match="XML"):
        read(f"{declaration}<a><article><title>&x;</title></article></a>")


def test_archives_that_expand_hugely_are_refused(read):
    blank = (b" " * 99_999 + b"\n") * 200
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("papers", blank)
    for content in (data.getvalue(), gzip.compress(b'{"title": "A"}\n' + blank)):
        with pytest.raises(UserError, match="expands to more than 500 times"):
            read(content)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"title": "A"}\n{"title": oops}\n{"title": "B"}\n', "not valid JSON"),
        ('{"title": "A"}\n{"id": "7"}\n{"title": "B"}\n', "neither a title nor an abstract"),
        ("@misc{a, title={A}}\n@misc{x, title={open\n@misc{b, title={B}}\n", "not valid BibTeX"),
        ("title,year\nOne, two,2020\nA,2020\nB,2021\n", "more cells than the header"),
    ],
)
def test_a_bad_record_is_skipped_with_its_place(read, content, reason):
    assert [paper.title for paper in read(content)] == ["A", "B"]
    [skipped] = read.summary.notes["skipped"]
    assert skipped.where == "papers, line 2"
    assert reason in skipped.reason


def test_a_table_for_statistics_keeps_its_text_and_refuses_shifted_cells(write):
    def cells(content):
        with read_table(write("scores", content), lambda cells: "who" in cells) as table:
            return table.columns, [row.cells for row in table.rows], table.separator

    assert cells("Scores, 2026\n\nwho;sus\n007;72,5\n;\nNA\n") == (
        ["who", "sus"],
        [["007", "72,5"], ["NA", ""]],
        ";",
    )
    with pytest.raises(UserError, match="line 2: the row has more cells"):
        cells("who,sus\n7,72,5\n")


@reusing_files
@given(st.sampled_from(list(WHOLE.values())), st.integers(0, 80), st.binary(max_size=4))
def test_damage_anywhere_gives_papers_or_a_message(read, text, at, noise):
    try:
        papers = read(text.encode()[:at] + noise + text.encode()[at + 1 :])
    except UserError:
        return
    assert all(paper.title or paper.abstract for paper in papers)


KEYS = st.sampled_from([*FIELDS, "versions", "authors_parsed", "author", "name", "date-parts"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@reusing_files
@given(st.dictionaries(KEYS, VALUES))
def test_values_of_any_type_become_storable_text(read, record):
    [paper] = read(json.dumps({**record, "title": "A \ud800"}))
    assert paper.title == "A"
    assert b"\n" not in "".join([paper.id, paper.abstract, paper.url, *paper.authors]).encode()
