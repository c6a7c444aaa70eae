import json

import numpy as np
import pytest

from search.collections.ingest import ingest
from search.index.builder import build_index
from search.index.reader import Index
from search.papers import Paper
from search.topic_models.labels import label_topic
from search.topic_models.settings import TrainingSettings
from search.topic_models.training import train


@pytest.mark.parametrize(
    ("text", "best_words", "label"),
    [
        (
            "Machine Learning: machine learning by $k$-means, with machine learning on GPUs",
            "learned means machines GPU",
            "machine learning, k-means, GPUs",
        ),
        ("查询优化和索引", "询优 查询 优化 索引", "查询优化, 索引"),
        ("the web and then a page", "web page", "web, page"),
    ],
)
def test_labels_join_words_as_the_papers_do(tmp_path, text, best_words, label):
    build_index([Paper(str(number), "", (), text) for number in range(4)], tmp_path / "index")
    index = Index(tmp_path / "index")
    terms = np.array([index.vocabulary.term(word) for word in best_words.split()])
    assert label_topic(index, terms, np.arange(4)) == label


def test_a_stem_is_shown_as_its_own_topic_writes_it(db, tmp_path):
    texts = ["communication radio antenna channel"] * 30 + ["community graph modularity node"] * 20
    papers = tmp_path / "papers.jsonl"
    lines = (json.dumps({"id": str(n), "abstract": text}) for n, text in enumerate(texts))
    papers.write_text("\n".join(lines))
    settings = TrainingSettings(topics=2, max_share=1, sweeps=100)
    record = train(ingest("two", [papers]).collection, settings)
    model, vocabulary = record.open(), record.index.open().vocabulary
    model.labels = ["radio, communication", "graph, community"]

    stem = np.array([vocabulary.term("communities")])
    assert [model.spell(vocabulary, topic, stem) for topic in (0, 1)] == [
        ["communication"],
        ["community"],
    ]
