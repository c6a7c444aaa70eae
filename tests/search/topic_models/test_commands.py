import csv
import io
import json
import shlex

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from search.topic_models.arguments import training_command
from search.topic_models.records import latest_model


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def run_json(*arguments):
    return json.loads(run(*arguments, "--json"))


def test_topics_are_real_words_with_phrases(sample_model):
    topics = run_json("topics", "sample")["topics"]
    words = {word for topic in topics for word in topic["words"]}
    index = sample_model.index.open()
    text = " ".join(
        f"{paper.title} {paper.abstract}" for paper in map(index.paper, range(len(index)))
    )

    assert all(word in text for word in words)
    assert {"query", "web", "clustering"} <= words
    assert any("neural network" in topic["label"] for topic in topics)
    assert topics[0]["label"] in run("topics", "sample")


def test_relevance_trades_frequency_for_distinctiveness(sample_model):
    vocabulary = sample_model.index.open().vocabulary

    def mean_uses(relevance):
        topics = run_json("topics", "sample", "--relevance", relevance)["topics"]
        return np.mean([vocabulary.counts[vocabulary.term(w)] for t in topics for w in t["words"]])

    assert mean_uses(0) < mean_uses(0.3) < mean_uses(0.6) < mean_uses(1)


def test_a_topics_best_paper_has_that_topic_first(sample_model):
    paper = run_json("topics", "sample", "--topic", 3)["papers"][0]
    assert run_json("topics", "sample", "--paper", paper["name"])["topics"][0]["key"] == 3
    assert "[3]" in run("topics", "sample", "--paper", paper["key"])
    assert "Share by year" in run("topics", "sample", "--topic", 3)


def test_renaming_and_hiding_can_be_undone(sample_model):
    automatic = sample_model.labels()
    run("topics", "sample", "--topic", 2, "--rename", " Mine ", "--hide")
    sample_model.refresh_from_db()
    assert (sample_model.labels()[1], sample_model.hidden) == ("Mine", [1])

    run("topics", "sample", "--topic", 2, "--rename", "", "--show")
    sample_model.refresh_from_db()
    assert (sample_model.labels(), sample_model.hidden) == (automatic, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("topics sample --topic 0", "1 to 20"),
        ("topics sample --hide", "--topic"),
        ("topics sample --id 99999999999999999999", "Its models are"),
        ("topics sample --paper nothing", "No paper"),
        ("topics sample --relevance nan", "from 0 to 1"),
        ("models sample --plot out.png", "out.svg"),
        ("train sample --sweeps 0", "sweeps"),
    ],
)
def test_mistakes_are_explained(sample_model, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments.split())


def test_files_hold_the_model_and_no_formulas(collection_of, tmp_path):
    collection = collection_of([{"id": "a", "title": '=SUM(1), "comets"'}, {"title": "Enzymes"}])
    run("train", "planted", "--sweeps", 20)
    run("topics", "planted", "--out", tmp_path / "out")
    model = latest_model(collection).open()

    def table(name):
        return list(csv.reader((tmp_path / "out" / name).read_text("utf-8-sig").splitlines()))

    header, *papers = table("document-topic.csv")
    assert header == ["id", "title", "held_out", "topic_1", "topic_2"]
    assert papers[0][:3] == ["a", '\'=SUM(1), "comets"', "False"]
    assert np.array(papers)[:, 3:].astype(float) == pytest.approx(model.doc_topic, rel=1e-4)
    words = np.array(table("topic-word.csv")[1:])
    assert words[:, 1:].astype(float) == pytest.approx(model.word_topic, rel=1e-4)

    with np.load(tmp_path / "out" / "pyldavis.npz") as arrays:
        assert arrays["vocab"].tolist() == words[:, 0].tolist() == ["comets", "Enzymes", "SUM"]
        assert arrays["topic_term_dists"].sum(axis=1) == pytest.approx(1)
        assert arrays["doc_lengths"].tolist() == [2, 1]


def test_several_counts_are_trained_compared_and_one_chosen(planted, tmp_path):
    two, three = run_json("train", "planted", "--topics", "3,2", "--sweeps", 50)["models"]
    assert run_json("models", "planted")["in_use"] == three["id"]

    listing = run_json("models", "planted", "--use", two["id"], "--plot", tmp_path / "k.svg")
    assert listing["in_use"] == two["id"]
    assert listing["models"][0]["perplexity"] > listing["models"][1]["perplexity"]
    assert "Held-out perplexity" in (tmp_path / "k.svg").read_text()
    assert run("models", "planted", "--delete", two["id"]).count("lda") == 1


def test_the_command_shown_for_a_model_trains_it_again(planted):
    run(
        "train",
        "planted",
        "--sweeps",
        9,
        "--beta",
        0.5,
        "--stop-words",
        "orbit",
        "--keep-words",
        "",
    )
    first = latest_model(planted)
    run(*shlex.split(training_command(first))[1:])
    again = latest_model(planted)
    assert again != first
    assert again.settings == first.settings
    assert np.array_equal(again.open().doc_topic, first.open().doc_topic)


def test_the_vocabulary_shows_what_a_model_would_keep(planted):
    result = run_json("vocabulary", "planted", "--stop-words", "galaxy")
    rows = {row["word"]: row for row in result["commonest"]}
    assert result["kept"] == 23
    assert rows["everywhere"] == {"word": "everywhere", "count": 81, "papers": 81, "kept": False}
    assert (rows["galaxy"]["kept"], rows["orbit"]["kept"]) == (False, True)
