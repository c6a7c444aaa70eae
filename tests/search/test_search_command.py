import json

import pytest
from django.core.management import CommandError, call_command

from search.pages.build import build_page
from search.state import SearchState, Tick
from search.systems.current import current_system
from search.systems.settings import BUILT_IN_KINDS, SystemSettings


@pytest.fixture
def search(sample, capsys):
    def run(*arguments):
        call_command("search", "sample", *map(str, arguments))
        return capsys.readouterr()

    return run


@pytest.fixture
def batch(tmp_path):
    def write(*lines, encoding="utf-8"):
        path = tmp_path / "batch.jsonl"
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        path.write_text(text, encoding)
        return path

    return write


@pytest.mark.parametrize("kind", BUILT_IN_KINDS)
def test_text_json_and_batch_agree_with_the_page(search, batch, sample, kind):
    page = build_page(current_system(sample, SystemSettings(kind=kind)), "q=network")
    seen = [hit.paper for hit in page.shown if hit.rank]

    results = json.loads(search("network", "--system", kind, "--json").out)["results"]
    assert [result["id"] for result in results] == seen
    assert f"  1. {results[0]['title']}" in search("network", "--system", kind).out

    run = search("--system", kind, "--batch", batch({"id": 7, "query": "network"})).out
    rows = [line.split() for line in run.splitlines()]
    assert rows[0] == ["7", "Q0", seen[0], "1", "100", kind]
    assert [row[2] for row in rows[:10]] == seen
    assert 10 < len({row[2] for row in rows}) == len(rows) <= 100


def test_a_batch_takes_ticks_and_warns_of_unknown_ones(search, batch, sample):
    ticks = {
        "papers": ["sample-robotics-01", "gone"],
        "keywords": ["qubit"],
        "authors": ["Etxeberri, J."],
    }
    output = search(
        "--batch", batch("", {"ID": "a", "Query": "web", "paper": "x", **ticks}, encoding="utf-16")
    )

    state = SearchState("web").ticked(
        Tick("paper", "sample-robotics-01"),
        Tick("keyword", "qubit"),
        Tick("author", "etxeberri-joaquin"),
    )
    page = build_page(current_system(sample, SystemSettings()), state)
    assert output.out.split()[2:60:6] == [hit.paper for hit in page.hits]
    assert "'gone'" in output.err
    assert "'paper' is ignored" in output.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1\tweb", "line 2 is not a JSON object"),
        ("[]", "line 2 is not a JSON object"),
        ({"id": "2"}, "line 2: query"),
        ({"id": "2 b", "query": "web"}, "line 2: id"),
        ({"id": "1", "query": "web"}, "id 1 is repeated"),
        ({"id": "2", "query": "web", "papers": "p1"}, "line 2: papers"),
    ],
)
def test_a_bad_batch_is_refused_before_any_output(search, batch, capsys, line, message):
    with pytest.raises(CommandError, match=message):
        search("--batch", batch({"id": "1", "query": "web"}, line))
    assert not capsys.readouterr().out


def test_notices_go_to_standard_error(search):
    output = search("clustring")
    assert (output.out, "Did you mean “clustering”?" in output.err) == ("No papers found.\n", True)
    with pytest.raises(CommandError, match="either a query"):
        search()


def test_one_search_imports_nothing_slow(berrypick_with_sample):
    berrypick_with_sample.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = berrypick_with_sample.attempt("search", "sample", "neural networks")
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scipy", "numba", "nltk", "pandas", "jinja2", "latex2mathml"}
    assert "sample-neural-networks" in result.stdout
