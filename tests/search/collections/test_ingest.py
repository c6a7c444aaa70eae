import json
import os
import sqlite3
import subprocess

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jobs.errors import UserError
from search.collections.catalogue import delete_collection, find_collection
from search.collections.ingest import ingest
from search.collections.selection import Filters
from search.collections.storage import json_lines as printed
from search.collections.storage import read_papers
from search.models import Collection
from search.readers.records import ReadOptions
from tests.fixtures.paper_files import json_lines

SORTING = {"title": "Sorting Fast", "authors": ["Ann Lee", "Zoë Müller"], "abstract": "We sort."}
HASHING = {"title": "Hashing", "authors": ["Bo Chen"], "abstract": "We hash."}


@pytest.fixture
def add(db, write):
    """Ingests records as one file, and returns the counts that are not zero."""

    def add(*records, file="papers.jsonl", **options):
        add.done = ingest("c", [write(file, json_lines(*records))], **options)
        return dict(+add.done.summary.counts)

    return add


def stored():
    return {paper.id: paper for paper in read_papers(find_collection("c"))}


def test_ingesting_twice_changes_nothing(add):
    records = [SORTING | {"id": "1"}, HASHING | {"id": "1"}, {"title": "No id"}]
    assert add(*records) == {"added": 3, "warnings": 1}
    before = stored()
    assert add(*records) == {"duplicates": 3}
    assert (stored(), add.done.collection.revision) == (before, 1)


def test_a_corrected_record_updates_its_paper_and_keeps_what_it_omits(add):
    add(SORTING | {"id": "1", "date": "2020-05-01"}, HASHING)
    corrected = SORTING | {"id": "1", "title": "Sorting Faster"}, HASHING | {"abstract": "New."}
    assert add(*corrected) == {"updated": 2}
    first, second = stored().values()
    assert (first.title, first.date, second.abstract) == ("Sorting Faster", "2020-05-01", "New.")


@pytest.mark.parametrize(
    ("mark", "first", "second"),
    [
        (
            "arXiv id",
            {"id": "2101.00001"},
            {"title": "X", "url": "http://arxiv.org/abs/2101.00001v2"},
        ),
        (
            "DOI",
            {"doi": "10.5555/AB"},
            {"title": "X", "id": "b", "doi": "https://doi.org/10.5555/ab"},
        ),
        (
            "title and authors",
            {"id": "a"},
            {"title": "SORTING: fast.", "authors": "Lee, A.; Muller, Z."},
        ),
    ],
)
def test_a_duplicate_from_another_source_is_named_and_overwrites_nothing(add, mark, first, second):
    add(SORTING | first)
    assert add(SORTING | second, file="other.jsonl") == {"duplicates": 1}
    [paper] = stored().values()
    assert (paper.title, paper.authors) == ("Sorting Fast", ("Ann Lee", "Zoë Müller"))
    [note] = add.done.summary.notes["duplicates"]
    assert note.where == "other.jsonl, line 1"
    assert note.reason.startswith(f"same {mark} as {paper.id}")


def test_a_duplicate_fills_a_missing_abstract(add):
    add(SORTING | {"id": "a", "abstract": ""})
    assert add(SORTING | {"id": "b"}) == {"duplicates": 1}
    assert [(paper.id, paper.abstract) for paper in stored().values()] == [("a", "We sort.")]


def test_different_ids_in_one_file_are_never_merged(add):
    twins = [SORTING | {"id": name, "doi": "10.5555/ab"} for name in "abc"]
    assert add(twins[1]) == {"added": 1}
    assert add(*twins) == {"added": 2, "duplicates": 1}
    assert set(stored()) == {"a", "b", "c"}


def test_lookalikes_that_are_different_papers_are_kept(add):
    editorials = [{"title": "Editorial", "abstract": text} for text in ("Spring.", "Autumn.")]
    versions = [SORTING | {"doi": f"10.5555/{n}"} for n in (1, 2)]
    languages = [HASHING | {"title": title} for title in ("C", "C++", "C#")]
    assert add(*editorials, *versions, *languages) == {"added": 7}


@pytest.mark.parametrize("other", [HASHING, SORTING | {"title": "More", "abstract": "Other."}])
def test_a_clashing_key_overwrites_nothing(add, other):
    add(SORTING | {"id": "lee2020"})
    assert add(other | {"id": "lee2020"}, file="other.jsonl") == {"added": 1, "warnings": 1}
    assert [paper.title for paper in stored().values()] == ["Sorting Fast", other["title"]]
    assert stored()["lee2020"].title == "Sorting Fast"


def test_an_arxiv_paper_keeps_the_date_of_its_first_version(add):
    add(SORTING | {"id": "2101.00001", "date": "2021-01-15"})
    add(SORTING | {"id": "2101.00001", "date": "2023-02-01", "title": "Sorting, Revised"})
    [paper] = stored().values()
    assert (paper.title, paper.date) == ("Sorting, Revised", "2021-01-15")


RECORDS = st.fixed_dictionaries(
    {"title": st.sampled_from("AB")},
    optional={
        "id": st.sampled_from(["1", "2", "2101.00001"]),
        "authors": st.sampled_from([["Ann Lee"], ["Bo Chen"]]),
        "abstract": st.sampled_from(["x", "y"]),
        "doi": st.sampled_from(["10.5555/a", "10.5555/b"]),
    },
)
FILES = st.lists(st.lists(RECORDS, min_size=1, max_size=4), min_size=1, max_size=2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(FILES, FILES)
def test_any_files_ingested_again_change_nothing(db, write, earlier, files):
    def paths(prefix, files):
        return [write(f"{prefix}{n}", json_lines(*records)) for n, records in enumerate(files)]

    Collection.objects.all().delete()
    size = ingest("c", paths("earlier", earlier)).collection.size
    first = ingest("c", paths("file", files))
    counts, before = first.summary.counts, stored()
    assert counts["added"] + counts["updated"] + counts["duplicates"] == sum(map(len, files))
    assert len(before) == size + counts["added"]

    again = ingest("c", paths("file", files))
    assert (stored(), again.collection.revision) == (before, first.collection.revision)


def test_filters_choose_by_category_and_date(add):
    def record(category, date):
        return {"id": f"{category}{date}", "title": "A", "categories": category, "date": date}

    records = [
        record("math.CO cs.IR", "2020-12-31"),
        record("cs.AI", "2019"),
        record("physics.ed-ph", "2020-01-01"),
        record("cs.IR", "2021-01-01"),
        record("cs.IR", ""),
    ]
    assert add(*records, filters=Filters.typed("cs", "2019-06", "2020")) == {
        "added": 2,
        "filtered": 3,
    }
    assert [paper.date for paper in stored().values()] == ["2020-12-31", "2019"]


def test_a_failed_ingest_leaves_the_collection_as_it_was(add, write):
    files = [write("good", json_lines(HASHING)), write("bad", json_lines({"title": ""}))]
    with pytest.raises(UserError, match=r"no paper in bad.*line 1: it has neither"):
        ingest("c", files)
    assert not Collection.objects.filter(name="c").exists()

    add(SORTING)
    before = stored()
    with pytest.raises(UserError):
        ingest("c", files)
    assert stored() == before


def test_a_mapped_column_that_is_nowhere_is_refused(db, write):
    with pytest.raises(UserError, match=r"'Tekts'.*'title', 'Tekst'"):
        ingest("c", [write("a", "title,Tekst\nA,B\n")], options=ReadOptions({"abstract": "Tekts"}))


def test_a_full_disk_gives_a_message(add, monkeypatch):
    add(SORTING)
    connect = sqlite3.connect

    def small_disk(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 12")
        return database

    monkeypatch.setattr(sqlite3, "connect", small_disk)
    with pytest.raises(UserError, match="disk is full"):
        add({"title": "Long", "abstract": "word " * 100_000})
    assert len(stored()) == 1


def test_a_reader_keeps_its_revision_while_papers_are_added(add):
    add(SORTING)
    earlier = find_collection("c")
    add(HASHING)
    assert (len(list(read_papers(earlier))), len(stored())) == (1, 2)


def test_no_transaction_is_open_while_papers_are_read(transactional_db, write):
    states = []
    path = write("papers", json_lines(SORTING))
    ingest("c", [path], progress=lambda *_: states.append(connection.in_atomic_block))
    assert set(states) == {False}


def test_printed_papers_are_read_back_the_same(add, write):
    add(
        SORTING | {"authors": "Lee, A., Jr.; ORCA Collaboration", "doi": "10.5555/a", "year": 2020},
        {"id": 7, "abstract": "検索 $a<b$", "categories": ["Science, General", "cs.IR"]},
    )
    lines = list(printed(add.done.collection))
    assert list(printed(ingest("copy", [write("out", "".join(lines))]).collection)) == lines


def test_deleting_removes_the_files(add):
    add(SORTING)
    delete_collection(add.done.collection)
    assert not add.done.collection.folder.exists()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_commands_take_turns_and_survive_a_kill(berrypick, write, tmp_path):
    def stalled_ingest(name):
        """Once its pipe is open, it holds the lock and has taken in the first file."""
        os.mkfifo(tmp_path / name)
        first = write(f"{name}.jsonl", json_lines({"id": name, "title": name}))
        process = berrypick.start("ingest", "c", first, tmp_path / name, stdout=subprocess.DEVNULL)
        return process, (tmp_path / name).open("w")

    killed, pipe = stalled_ingest("killed")
    killed.kill()
    killed.wait()
    pipe.close()

    slow, pipe = stalled_ingest("slow")
    file = write("quick", json_lines({"id": "quick", "title": "Quick"}, {"id": "empty"}))
    quick = berrypick.start("ingest", "c", file, "--json", stdout=subprocess.PIPE)
    with pipe:
        pipe.write(json_lines({"id": "piped", "title": "Piped"}))
    summary = json.loads(quick.communicate()[0])

    assert slow.wait() == 0
    assert (summary["added"], summary["updated"], summary["duplicates"]) == (1, 0, 0)
    assert summary["skipped"] == [
        {"where": "quick, line 2", "reason": "it has neither a title nor an abstract"}
    ]
    lines = berrypick("papers", "c").splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["slow", "piped", "quick"]


@pytest.mark.parametrize("given_id", [{}, {"id": "1"}])
@pytest.mark.parametrize(
    "topics", [["Cats", "Dogs", "Mice"], ["", "", ""]], ids=["abstracts", "titles alone"]
)
def test_each_years_editorial_is_a_paper_of_its_own(add, given_id, topics):
    records = [
        given_id | {"title": "Editorial", "year": 2001 + at, "abstract": topic}
        for at, topic in enumerate(topics)
    ]
    if topics[0]:
        records = [record | {"authors": ["Ann Lee"]} for record in records]
    for record in records:
        assert add(record)["added"] == 1
    assert add(*records) == {"duplicates": 3}
    assert sorted(paper.year for paper in stored().values()) == [2001, 2002, 2003]


def test_a_preprint_and_its_later_publication_are_one_paper(add):
    add(SORTING | {"year": 2019, "abstract": "We sort long lists fast."})
    published = SORTING | {"year": 2021, "abstract": "We sort lists fast. © The publisher"}
    assert add(published, file="scopus.jsonl") == {"duplicates": 1}


def test_the_shipped_papers_are_marked_as_fiction_until_real_ones_join_them(add, write, settings):
    shipped = settings.FIXTURES / "sample"
    copy = write("mine", (shipped / "robotics.jsonl").read_bytes())
    assert ingest("c", [copy]).collection.is_sample
    add(SORTING)
    assert not ingest("c", [shipped / "databases.jsonl"]).collection.is_sample
