import math

import pytest

from search.topic_models.comparison import compare_models
from search.topic_models.held_out import halves
from search.topic_models.settings import TrainingSettings
from search.topic_models.training import train
from tests.fixtures.planted import planted_papers


def quick(collection, **choices):
    return train(collection, TrainingSettings(**{"topics": 3, "sweeps": 100} | choices))


def perplexities(*records):
    return [score.perplexity for score in compare_models(records).scores]


def test_perplexity_is_that_of_the_words_a_model_has_not_seen(planted):
    record = quick(planted)
    model, index = record.open(), record.index.open()
    docs = model.diagnostic("held_out")
    seen, scored = halves(index, docs, model.terms)
    assert (seen + scored).sum() == 21 * len(docs)
    assert abs(seen.sum() - scored.sum()) <= 3 * len(docs)

    logs = [
        count * math.log(mixture @ model.word_topic[row])
        for mixture, counts in zip(
            model.diagnostic("held_out_mixtures"), scored.toarray(), strict=True
        )
        for row, count in enumerate(counts)
    ]
    assert record.perplexity == pytest.approx(math.exp(-sum(logs) / scored.sum()), rel=1e-4)
    assert perplexities(record) == pytest.approx([record.perplexity], rel=1e-4)


def test_a_smaller_vocabulary_gains_nothing_but_a_better_model_does(planted):
    full, too_few = quick(planted), quick(planted, topics=2)
    small = quick(planted, stop_words="galaxy orbit comet enzyme genome peptide violin tempo chord")
    assert small.perplexity < 0.7 * full.perplexity

    on_full, on_small, on_too_few = perplexities(full, small, too_few)
    assert on_small == pytest.approx(on_full, rel=0.05)
    assert on_too_few > 1.15 * on_full


def test_models_of_different_revisions_share_only_unchanged_papers(planted, collection_of):
    before = quick(planted)
    papers = planted_papers(90)
    papers[before.open().diagnostic("held_out")[0]]["abstract"] = "violin galaxy enzyme " * 9
    comparison = compare_models([before, quick(collection_of(papers))])

    assert "of 8 held-out papers" in comparison.basis
    assert comparison.scores[0].perplexity == pytest.approx(comparison.scores[1].perplexity)


def test_stems_are_not_compared_with_lemmas(planted):
    comparison = compare_models([quick(planted), quick(planted, normalization="lemma")])
    assert [score.perplexity for score in comparison.scores] == [None, None]
    assert "stems against lemmas" in comparison.basis
