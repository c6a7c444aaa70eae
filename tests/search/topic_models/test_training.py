import os
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from jobs.errors import UserError
from lda.models.pam import MAX_SUPER_TOPICS
from search.index.records import current_index
from search.models import TopicModel
from search.topic_models import writer
from search.topic_models.browsing import emptiness_warning
from search.topic_models.housekeeping import tidy
from search.topic_models.records import latest_model
from search.topic_models.settings import TrainingSettings
from search.topic_models.training import train
from tests.fixtures.planted import SUBJECTS, planted_papers

QUICK = TrainingSettings(topics=3, sweeps=100)


def words_of(record):
    return {record.index.open().vocabulary.display[term] for term in record.open().terms}


@pytest.mark.parametrize("kind", TopicModel.Kind.values)
def test_every_kind_finds_the_subjects_of_papers_and_authors(planted, kind):
    record = train(planted, TrainingSettings(model=kind, topics=3, sweeps=200))
    model, index = record.open(), record.index.open()

    topics = model.doc_topic.argmax(axis=1)
    assert sorted(topics[:3]) == [0, 1, 2]
    assert topics.tolist() == topics[:3].tolist() * 30  # The held-out papers too.
    for subject, topic in enumerate(topics[:3]):
        keywords = {index.vocabulary.display[term] for term in model.keywords(topic, 8)}
        assert keywords == set(SUBJECTS[subject].split())
        assert index.authors.names[model.top_authors[topic, 0]] == f"Ada {'XYZ'[subject]}ander"
        assert model.diagnostic("year_shares")[:, topic].argmax() == subject
    for doc in model.diagnostic("held_out"):
        assert model.author_topic[index.authors.of_paper[doc][1]].argmax() == topics[doc]

    assert model.author_topic.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert np.diag(model.links) == pytest.approx(1, abs=1e-4)
    assert (model.super_sub is not None) == (kind == "pam")
    assert 7 < record.perplexity < 10  # Eight equally likely words in each subject.


def test_held_out_papers_have_no_influence_on_the_topics(planted, collection_of):
    before = train(planted, QUICK)
    held_out = before.open().diagnostic("held_out")
    papers = planted_papers(90)
    for doc in held_out:
        papers[doc]["abstract"] = "violin galaxy unicorn unicorn"
    after = train(collection_of(papers), QUICK)

    assert len(held_out) == 9
    assert after.index != before.index
    assert np.array_equal(after.open().word_topic, before.open().word_topic)
    assert after.perplexity > 2 * before.perplexity


def test_lists_and_limits_shape_the_model_but_not_the_index(planted):
    subjects = set(" ".join(SUBJECTS).split())
    plain = train(planted, QUICK)
    lists = {"stop_words": "Galaxies, violin", "keep_words": "everywhere proposed violin"}
    edited = train(planted, TrainingSettings(topics=3, sweeps=5, **lists))

    assert words_of(plain) == subjects
    assert words_of(edited) == subjects - {"galaxy", "violin"} | {"everywhere", "propose"}
    assert edited.index == plain.index


def test_a_word_of_the_default_keep_list_can_be_stopped(collection_of):
    collection = collection_of([{"title": "Networks of comets"}])
    assert words_of(train(collection, TrainingSettings(stop_words="network"))) == {"comets"}


def test_chinese_and_japanese_grammar_stays_out_of_topics(collection_of):
    collection = collection_of([{"title": "网络的训练"}, {"title": "情報を検索する"}])
    assert words_of(train(collection)) == {"网络", "训练", "情報", "検索"}


def test_topics_that_stay_empty_are_reported(planted):
    assert emptiness_warning(train(planted, QUICK)) == ""
    assert "too little text for 200 topics" in emptiness_warning(
        train(planted, TrainingSettings(topics=200, sweeps=100))
    )


@pytest.mark.parametrize("kind", TopicModel.Kind.values)
@pytest.mark.parametrize("size", [1, 3])
def test_the_defaults_train_a_tiny_collection(collection_of, size, kind):
    record = train(collection_of(planted_papers(size)), TrainingSettings(model=kind))
    assert (record.n_topics, record.perplexity) == (2, None)
    assert all(record.labels())
    assert np.isfinite(record.open().links).all()


def test_the_thesis_preset_fixes_its_priors_and_yields_to_an_option():
    settings = TrainingSettings.from_choices("thesis", sweeps=None)
    assert (settings.topics, settings.alpha, settings.beta) == (200, 0.1, 0.001)
    assert TrainingSettings.from_choices("thesis", topics=50).topics == 50


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"topics": "1"}, "from 2 to 2000"),
        ({"topics": "ten"}, "whole number"),
        ({"topics": "", "max_share": 50}, "max-share"),
        ({"topics": "", "alpha": float("nan")}, "alpha"),
        ({"topics": "", "super_topics": 3}, "only the model pam"),
        ({"topics": "", "model": "pam", "super_topics": MAX_SUPER_TOPICS + 1}, "super-topics"),
    ],
)
def test_bad_settings_are_named(choices, message):
    with pytest.raises(UserError, match=message):
        TrainingSettings.for_each_count(**choices)


def test_nothing_to_learn_from_is_explained(collection_of):
    collection = collection_of([{"title": "Of the"}, {"title": "And so"}])
    with pytest.raises(UserError, match="No word is left"):
        train(collection)
    with pytest.raises(UserError, match="names an author"):
        train(collection_of([{"title": "Comets"}]), TrainingSettings(model="author-topic"))


def test_a_half_written_model_is_never_visible(planted, monkeypatch):
    def fill_the_disk(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(writer, "label_topic", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        train(planted, QUICK)
    assert not TopicModel.objects.exists()
    assert list((planted.folder / "models").iterdir()) == []


def test_a_model_trained_for_comparison_does_not_take_over_search(planted):
    first = train(planted, QUICK)
    train(planted, QUICK, for_search=False)
    assert latest_model(planted) == first


def test_tidying_removes_only_what_nothing_needs(planted, collection_of):
    modelled = train(planted, QUICK)
    unused = current_index(collection_of(planted_papers(1, start=90)))
    current = current_index(collection_of(planted_papers(1, start=91)))
    crashed = planted.folder / "models" / ".partial-crashed"
    crashed.mkdir()
    tidy(planted)
    assert unused.folder.exists()
    assert crashed.exists()

    planted.indexes.update(created=timezone.now() - timedelta(days=8))
    for path in planted.folder.glob("*/*"):
        os.utime(path, (0, 0))
    tidy(planted)
    assert set(planted.indexes.all()) == {modelled.index, current}
    assert set(planted.folder.glob("*/*")) == {
        modelled.folder,
        modelled.index.folder,
        current.folder,
    }


def test_interrupted_training_goes_on_where_it_stopped(planted, monkeypatch):
    monkeypatch.setattr("lda.checkpoint.Checkpoint.is_due", lambda checkpoint: True)
    sweeps = []

    def interrupt(stage, done, total):
        if stage == "Training":
            sweeps.append(done)
            if sweeps == [1, 2]:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(planted, TrainingSettings(sweeps=4), interrupt)
    train(planted, TrainingSettings(sweeps=4), interrupt)
    assert sweeps == [1, 2, 3, 4]
