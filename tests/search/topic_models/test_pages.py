import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from jobs.models import Job
from jobs.worker import run_pending
from search.models import TopicModel
from search.topic_models import urls
from search.topic_models.records import latest_model
from search.topic_models.training import train
from search.topic_models.views import training

FORM = {"model": "lda", "normalization": "stem", "sweeps": "30"}


def address(route, record):
    kwargs = {"pk": record.pk if "/models/<" in str(route.pattern) else record.collection.pk}
    extra = {"number": 1, "name": "topics.csv"}
    kwargs |= {name: extra[name] for name in route.pattern.converters if name in extra}
    return reverse(route.name, kwargs=kwargs)


def test_every_page_is_for_researchers_alone(sample_model, researcher_client, client):
    client.force_login(User.objects.create(username="grader"))
    for route in urls.urlpatterns:
        url = address(route, sample_model)
        assert client.post(url).status_code == 403, url
        assert client.get(url).status_code in (403, 405), url
        assert researcher_client.get(url).status_code in (200, 405), url


@pytest.mark.django_db(transaction=True)
def test_training_from_the_page_is_a_job_that_ends_at_the_model(planted, researcher_client):
    form = FORM | {"model": "pam", "topics": "3", "stop_words": "galaxy\r\norbit"}
    job_url = researcher_client.post(reverse("model-train", args=[planted.pk]), form).url
    assert latest_model(planted) is None

    run_pending()
    record = latest_model(planted)
    assert (record.kind, record.settings["stop_words"]) == ("pam", ["galaxy", "orbit"])
    assert researcher_client.get(job_url).url == record.get_absolute_url()
    assert "Area 2" in researcher_client.get(reverse("model-quality", args=[record.pk])).text
    assert "galaxy orbit" in researcher_client.get(reverse("model-train", args=[planted.pk])).text


@pytest.mark.django_db(transaction=True)
def test_each_number_of_topics_is_a_job_of_its_own(planted, researcher_client):
    form = FORM | {"topics": "2, 3 5"}
    page = researcher_client.post(reverse("model-train", args=[planted.pk]), form, follow=True)
    assert Job.objects.count() == 3
    assert "Train 5 topics" in page.text
    poll = reverse("model-jobs", args=[planted.pk]), {"unfinished": page.context["unfinished"]}
    assert "HX-Refresh" not in researcher_client.get(*poll)

    run_pending()
    assert "HX-Refresh" in researcher_client.get(*poll)
    page = researcher_client.get(reverse("model-list", args=[planted.pk]))
    assert [score.record.n_topics for score in page.context["comparison"].scores] == [2, 3, 5]

    chosen = TopicModel.objects.get(n_topics=3)
    researcher_client.post(reverse("model-use", args=[chosen.pk]))
    assert latest_model(planted) == chosen


@pytest.mark.django_db(transaction=True)
def test_a_failure_is_readable(planted, researcher_client):
    form = FORM | {"min_papers": "999"}
    researcher_client.post(reverse("model-train", args=[planted.pk]), form)
    run_pending()
    assert "No word is left" in researcher_client.get(reverse("model-list", args=[planted.pk])).text


def test_a_preview_or_a_mistake_starts_nothing_and_keeps_the_lists(planted, researcher_client):
    url, form = reverse("model-train", args=[planted.pk]), FORM | {"stop_words": "galaxy"}
    assert "keep 23 of" in researcher_client.post(url, form | {"preview": "yes"}).text
    refused = researcher_client.post(url, form | {"topics": "1"})
    assert "from 2 to 2000" in refused.text
    assert "galaxy</textarea>" in refused.text
    assert not Job.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_large_collection_is_indexed_by_a_job(planted, researcher_client, monkeypatch):
    monkeypatch.setattr(training, "_INDEXED_AT_ONCE", 10)
    assert (
        "Count the words" in researcher_client.get(reverse("model-train", args=[planted.pk])).text
    )
    job_url = researcher_client.post(reverse("index-build", args=[planted.pk])).url
    run_pending()
    assert "keep 24 of" in researcher_client.get(job_url, follow=True).text


def test_a_label_stays_text(sample_model, researcher_client):
    url = reverse("topic-edit", args=[sample_model.pk, 1])
    page = researcher_client.post(url, {"label": "<b>Mine</b>", "hidden": "yes"}, follow=True)
    assert "&lt;b&gt;Mine" in page.text
    assert "<b>" not in page.text
    assert "Hidden from search" in page.text


def test_nonsense_in_the_address_falls_back_to_the_defaults(sample_model, researcher_client):
    query = {"relevance": "nan", "order": "x", "page": "-1", "words": "\0"}
    page = researcher_client.get(sample_model.get_absolute_url(), query)
    assert len(page.context["topics"]) == sample_model.n_topics
    assert (
        researcher_client.get(reverse("topic-detail", args=[sample_model.pk, 0])).status_code == 404
    )


def test_deleting_a_model_removes_its_files(
    sample_model, researcher_client, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        researcher_client.post(reverse("model-delete", args=[sample_model.pk]))
    assert not TopicModel.objects.exists()
    assert not sample_model.folder.exists()


def test_a_model_that_a_study_uses_cannot_be_deleted(study, sample_model, researcher_client):
    page = researcher_client.post(reverse("model-delete", args=[sample_model.pk]), follow=True)
    assert "A study uses this model" in page.text
    assert TopicModel.objects.get() == sample_model


def test_the_training_page_of_a_collection_without_words(collection_of, researcher_client):
    collection = collection_of([{"title": "To be or not to be"}])
    page = researcher_client.get(reverse("model-train", args=[collection.pk]))
    assert "would keep 0 of 0 words" in page.text


def test_a_paper_without_known_words_shows_no_mixture(collection_of, researcher_client):
    papers = [{"id": "a", "title": "Comets and orbits"}, {"id": "b", "title": "Of the 12"}]
    url = reverse("model-paper", args=[train(collection_of(papers)).pk])
    assert "<meter" in researcher_client.get(url, {"id": "a"}).text
    page = researcher_client.get(url, {"id": "b"}).text
    assert "none of this paper" in page
    assert "<meter" not in page


def test_a_label_may_have_joiners_but_no_control_characters(sample_model, researcher_client):
    url = reverse("topic-edit", args=[sample_model.pk, 1])
    for label in ("خوشه\u200cبندی", "a\u202eb"):
        researcher_client.post(url, {"label": label})
    sample_model.refresh_from_db()
    assert sample_model.labels()[0] == "خوشه\u200cبندی"
