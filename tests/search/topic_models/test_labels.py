import numpy as np
import pytest

from search.index.builder import build_index
from search.index.reader import Index
from search.papers import Paper
from search.topic_models.labels import label_topic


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
