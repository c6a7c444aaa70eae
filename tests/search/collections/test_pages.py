import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from jobs.models import Job
from jobs.worker import run_pending
from search.collections.catalogue import find_collection
from search.collections.ingest import ingest
from search.collections.storage import read_papers
from search.models import Collection
from search.pages.build import build_page
from search.systems.current import current_system
from search.systems.settings import SystemSettings
from studies.systems import system_of
from tests.fixtures.paper_files import json_lines
from tests.fixtures.people import signed_in


def upload(client, content, name="mine", file="papers.csv"):
    files = [SimpleUploadedFile(file, content.encode())]
    return client.post(reverse("collection-upload"), {"name": name, "exports": files})


def finish(client, address, **data):
    assert client.post(address, data).status_code == 302
    run_pending()
    return Job.objects.latest("pk")


def test_only_researchers_reach_the_pages(db, django_user_model, write):
    done = ingest("c", [write("papers", json_lines({"title": "A"}))])
    client = signed_in(django_user_model.objects.create_user("grader"))
    addresses = [
        *(reverse(f"collection-{name}") for name in ("list", "upload", "harvest")),
        *(
            reverse(f"collection-{n}", args=[done.collection.pk])
            for n in ("detail", "download", "delete")
        ),
        reverse("upload-preview", args=[done.collection.key]),
        done.record.get_absolute_url(),
    ]
    assert {client.post(address).status_code for address in addresses} == {403}


def test_a_preview_adds_nothing_and_shows_files_as_text(researcher_client):
    content = 'title,url\n"<script>alert(1)</script>",javascript:alert(1)\n'
    page = researcher_client.get(upload(researcher_client, content).url).text
    assert "&lt;script&gt;alert(1)" in page
    assert "javascript:" not in page
    assert not Collection.objects.exists()


def test_a_file_that_is_refused_cannot_be_added(researcher_client):
    address = upload(researcher_client, "Rate exceeded.").url
    assert "error reply" in researcher_client.post(address, {"action": "add"}).text
    assert not Job.objects.exists()


def test_a_fault_beyond_the_preview_fails_the_job_readably(transactional_db, researcher_client):
    content = "title\n" + "A paper\n" * 19 + '"Cut'
    job = finish(researcher_client, upload(researcher_client, content).url, action="add")
    assert "line 21: the file ends in the middle of a record" in job.error
    assert not Collection.objects.exists()


def test_an_upload_is_filtered_and_used_once(transactional_db, researcher_client):
    address = upload(researcher_client, "title,year\nOld,1999\nNew,2020\n").url
    job = finish(researcher_client, address, action="add", since="2000")
    assert [paper.title for paper in read_papers(find_collection("mine"))] == ["New"]
    assert "Left out by filters" in researcher_client.get(job.result_url).text
    assert "added already" in researcher_client.post(address, {"action": "add"}, follow=True).text


def test_a_bad_name_is_explained(researcher_client):
    assert "cannot be a collection" in upload(researcher_client, "title\nA\n", name="../x").text


def test_harvesting_from_the_page(transactional_db, researcher_client, arxiv):
    finish(researcher_client, reverse("collection-harvest"), name="ir", set="cs.IR")
    page = researcher_client.get(find_collection("ir").get_absolute_url()).text
    assert "Paper 5" in page
    assert "Update cs:cs:IR from arXiv" in page


def test_the_counts_and_the_download(researcher_client, write):
    papers = [
        {"title": "A", "date": "2019-05", "categories": ["x", "y"], "abstract": "Text"},
        {"title": "B", "date": "2021", "categories": ["y"]},
        {"title": "C"},
    ]
    collection = ingest("c", [write("papers", json_lines(*papers))]).collection
    context = researcher_client.get(collection.get_absolute_url()).context
    shown = context["collection"]
    assert (shown.size, shown.period, shown.missing_abstracts) == (3, "2019–2021", 2)
    assert (context["categories"], context["undated"]) == ([["y", 2], ["x", 1]], 1)

    lines = researcher_client.get(reverse("collection-download", args=[collection.pk]))
    assert [json.loads(line)["title"] for line in lines] == ["A", "B", "C"]


def test_deleting_takes_the_models_too(researcher_client, sample):
    researcher_client.post(reverse("collection-delete", args=[sample.pk]))
    assert not Collection.objects.exists()
    assert not sample.folder.exists()


def test_a_study_keeps_its_papers_and_its_collection(researcher_client, study, sample, write):
    def shown():
        system = system_of(study.live_version, "keyword")
        return [hit.paper for hit in build_page(system, {"q": "clustering"}).hits]

    before = shown()
    for name in ("one", "two"):
        ingest("sample", [write(name, json_lines({"title": f"Clustering clustering {name}"}))])
    assert before
    assert shown() == before

    address = reverse("collection-delete", args=[sample.pk])
    assert "cannot be deleted" in researcher_client.get(address).text
    assert "cannot be deleted" in researcher_client.post(address, follow=True).text
    assert shown() == before


def test_papers_in_any_script_are_found_by_keyword(db, write):
    titles = {"de": "Über alte Häuser", "zh": "主题模型与文献检索", "ru": "Тематические модели"}
    file = write("papers", json_lines(*({"id": key, "title": titles[key]} for key in titles)))
    collection = ingest("c", [file], language="german").collection
    system = current_system(collection, SystemSettings(kind="keyword"))
    for query, paper in {"Haus": "de", "检索": "zh", "МОДЕЛИ": "ru"}.items():
        assert [hit.paper for hit in build_page(system, {"q": query}).hits] == [paper]
