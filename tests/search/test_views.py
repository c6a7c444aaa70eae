import pytest
from django.test import Client
from django.urls import reverse

from tests.fixtures.people import signed_in

PAPER = "sample-clustering-01"


def url(route, collection, kind="topics"):
    return reverse(route, args=[collection.pk, kind])


def test_outside_the_demo_only_researchers_search(sample, client, django_user_model, settings):
    grader = signed_in(django_user_model.objects.create_user("gil"))
    for address in (reverse("search-home"), *(url(r, sample) for r in ("search", "search-export"))):
        assert client.get(address).url.startswith(reverse("sign-in"))
        assert grader.get(address).status_code == 403
    assert grader.post(url("search-save", sample), {"paper": PAPER}).status_code == 403

    settings.DEMO = True
    response = client.get(reverse("search-home"), follow=True)
    assert response.redirect_chain == [(url("search", sample), 302)]


def test_a_reading_list_is_its_readers_own(sample, researcher, researcher_client, settings):
    settings.DEMO = True
    visitor, export = Client(), url("search-export", sample, "keyword") + "?format=csv"
    for _ in range(2):
        researcher_client.post(url("search-save", sample), {"paper": PAPER, "saved": "1"})
    visitor.post(url("search-save", sample), {"paper": "sample-robotics-01", "saved": "1"})

    assert signed_in(researcher).get(export).text.count("sample-") == 1
    assert "sample-robotics-01" in visitor.get(export).text
    assert "sample-" not in Client().get(export).text

    researcher_client.post(url("search-save", sample), {"paper": PAPER, "saved": "0"})
    assert "sample-" not in researcher_client.get(export).text


@pytest.mark.parametrize(
    ("back", "is_followed"), [("/search/?q=a", True), ("//example.org", False)]
)
def test_saving_without_a_script_returns_only_to_this_site(
    sample, researcher_client, back, is_followed
):
    response = researcher_client.post(url("search-save", sample), {"paper": PAPER, "next": back})
    assert response.url == (back if is_followed else url("search", sample))


def test_a_collection_without_a_model_is_searched_by_keyword(sample_model, researcher_client):
    collection = sample_model.collection
    sample_model.delete()
    assert "Train a model" in researcher_client.get(url("search", collection)).text
    assert researcher_client.get(reverse("search-home")).url == url("search", collection, "keyword")
    assert PAPER in researcher_client.get(url("search", collection, "keyword") + "?q=pencil").text
    assert researcher_client.get(url("search", collection, "outside")).status_code == 404


def test_a_model_older_than_its_collection_is_pointed_out(sample, researcher_client):
    sample.revision += 1
    sample.save()
    assert "train again" in researcher_client.get(url("search", sample)).text


def test_with_no_papers_the_page_says_what_to_do(researcher_client):
    assert "Add a collection" in researcher_client.get(reverse("search-home")).text
