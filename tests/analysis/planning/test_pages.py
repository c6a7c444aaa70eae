from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.planning import requests
from jobs.worker import run_pending
from search.collections.catalogue import incoming_folder
from tests.fixtures.people import signed_in


def test_a_job_compares_the_file_for_its_owner_alone(
    transactional_db, researcher_client, django_user_model, monkeypatch
):
    file = SimpleUploadedFile("own.csv", b"participant,system,quokka\n1,a,1\n1,b,2\n")
    job = researcher_client.post("/compare/", {"file": file}).url
    run_pending()
    result = researcher_client.get(job).url
    assert "quokka" in researcher_client.get(result).text
    assert not list(incoming_folder().rglob("own.csv"))

    stranger = signed_in(django_user_model.objects.create_user("stranger"))
    assert "quokka" not in stranger.get(result).text
    monkeypatch.setattr(requests, "KEPT_SECONDS", -1)
    assert "That result has gone" in researcher_client.get(result).text


def test_a_mistake_returns_to_the_form_as_it_was_filled(transactional_db, researcher_client):
    fields = {"design": "within", "systems": 2, "tasks": 1, "measures": 1, "drop_out": 15}
    job = researcher_client.post("/plan/", fields | {"target": 90, "difference": 8, "sd": 0}).url
    run_pending()
    page = researcher_client.get(job, follow=True)
    assert "The standard deviation must be above 0." in page.text
    assert page.context["form"]["target"].value() == 90
