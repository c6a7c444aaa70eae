import io
import json
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pyreadstat
import pytest
from django.core.management import call_command

from analysis.exports.bundle import checksum
from analysis.exports.files import Export
from analysis.report.contents import gather
from analysis.selection import select
from studies import erasure
from studies.models import Membership
from studies.runs import oversight
from tests.fixtures.people import signed_in
from tests.fixtures.reports import SHORT, after_job, log, rate, rate_many, read_csv
from tests.fixtures.studies import complete_run

EXPORTS = "/studies/example/report/exports/"
AWKWARD = 'Zoë said: "a, b; c"\nand 日本語'


@pytest.fixture
def study(make_study):
    return make_study(**SHORT)


def exported(out, *flags):
    call_command("export", "example", "--out", out, *flags)
    return {file.name: file.read_bytes() for file in out.iterdir()}


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_commas_line_breaks_and_accents_survive_and_no_text_becomes_a_formula(study, tmp_path):
    texts = [AWKWARD, "=1+1", "@SUM(A1)", "-2+3", "<r><t>&</t></r>", "http://example.org", "007"]
    for text in texts:
        rate(study, text, topics=50, keyword=50)
    study.runs.update(interview="long " * 8000)
    files = exported(tmp_path)

    assert files["answers.csv"].startswith(b"\xef\xbb\xbf")
    in_csv = [row["text"] for row in read_csv(files["answers.csv"]) if row["item"] == "what"]
    assert in_csv == [AWKWARD, "'=1+1", "'@SUM(A1)", "'-2+3", *texts[4:]]

    workbook = openpyxl.load_workbook(tmp_path / "data.xlsx")
    assert any("CSV has the rest" in str(cell.value) for cell in workbook["participants"][2])
    header, *rows = workbook["answers"].rows
    item, text = ([cell.value for cell in header].index(name) for name in ("item", "text"))
    cells = [row[text] for row in rows if row[item].value == "what"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(each, "s") for each in texts]


def test_every_format_holds_the_same_values_and_only_analysed_runs_are_tidy(study, tmp_path):
    rate(study, topics=82.5, keyword=37.5)
    oversight.exclude(rate(study, topics=10, keyword=10), None, "Asleep")
    erasure.withdraw(rate(study, topics=20, keyword=20))
    files = exported(tmp_path)

    people = [
        (p["participant"], p["status"], p["analysed"]) for p in read_csv(files["participants.csv"])
    ]
    assert people == [
        ("P001", "completed", "1"),
        ("P002", "completed", "0"),
        ("P003", "withdrawn", "0"),
    ]
    tidy = {(row["measure"], row["system"]): row for row in read_csv(files["tidy.csv"])}
    assert tidy["sus", "topics"]["value"] == "82.5"
    absent = tidy["feedback_rounds", "keyword"]
    assert (absent["value"], absent["absence"]) == ("", "not applicable")
    assert {row["participant"] for row in read_csv(files["tidy_left_out.csv"])} == {"P002"}

    (wide,) = read_csv(files["wide.csv"])
    spss, labels = pyreadstat.read_sav(tmp_path / "wide.sav")
    assert list(spss.columns) == list(wide)
    assert float(wide["sus_keyword"]) == spss["sus_keyword"][0] == 37.5
    assert spss["feedback_rounds_keyword"].isna().all()
    assert "unnecessarily complex" in labels.column_names_to_labels["sus_q2_topics"]
    assert labels.variable_value_labels["sus_q2_topics"][5] == "Strongly agree"

    described = {(row["table"], row["name"]) for row in read_csv(files["codebook.csv"])}
    for table in ("participants", "tidy", "wide", "answers", "steps"):
        assert {(table, column) for column in read_csv(files[f"{table}.csv"])[0]} <= described
    assert {("measure", measure) for measure, _ in tidy} <= described


def test_awkward_ids_make_valid_spss_names(make_study, tmp_path):
    items = [{"id": name, "text": "é" * 900} for name in ("a-b", "a_b", "x" * 40)]
    own = {"id": "1" * 40, "title": "Own", "items": items}
    asked = {"kind": "questionnaire", "questionnaire": own["id"]}
    steps = {"before": [asked], "each": [{"kind": "search"}, asked], "after": [asked]}
    complete_run(make_study(questionnaires=[own], steps=steps, primary=["queries"]))
    exported(tmp_path)

    spss, _ = pyreadstat.read_sav(tmp_path / "wide.sav")
    assert (spss.filter(like="v111") == 2).sum(axis=None) == 3 + 2 * (3 + 1) + 3


def test_a_study_with_no_runs_exports_empty_tables(make_study, tmp_path):
    make_study(opened=False)
    files = exported(tmp_path)
    assert (read_csv(files["participants.csv"]), files["events.jsonl"]) == ([], b"")


def test_simulated_data_is_marked_in_every_row_and_its_log_is_whole(simulated_study, tmp_path):
    files = exported(tmp_path, "--simulated")
    events = [json.loads(line) for line in files["events.jsonl"].splitlines()]
    tables = [row for name in files if name.endswith(".csv") for row in read_csv(files[name])]
    assert {row["mode"] for row in tables + events} == {"simulated"}
    assert b"Simulated data" in unzipped(files["replication-public.zip"])["README.txt"]

    stored = [
        event for step in simulated_study.runs.first().steps.all() for event in step.events.all()
    ]
    first = [event for event in events if event["participant"] == "S001"]
    assert len(first) == len(stored)
    assert [e["data"] for e in first if "data" in e] == [e.data for e in stored if e.kind == "page"]


def test_the_public_bundle_leaks_nothing(make_study, tmp_path):
    study = make_study(**SHORT, notes="leak", recruitment={"codes": {"completed": "leak"}})
    shared = rate(study, "leak", person="leak", topics=82.5, keyword=37.5)
    step = shared.steps.filter(kind="search").first()
    log(step, (1, "query", {"text": "leak"}), (1, "page", {"data": {"state": "leak"}}))
    shared.steps.update(notes="leak")
    refused = rate(study, topics=12.5, keyword=12.5)
    study.runs.update(interview="leak", exclusion_reason="leak")
    study.runs.filter(pk=refused.pk).update(consent_options={"sharing": False})
    files = exported(tmp_path, "--recruitment-ids")

    full, public = (unzipped(files[f"replication{form}.zip"]) for form in ("", "-public"))
    year, millennia = str(step.started_at.year), str(int(step.started_at.timestamp()))[:6]
    personal = re.compile(f"leak|P00|{year}-|{millennia}".encode())
    assert {name for name in full if personal.search(full[name])} >= {"study.yaml", "events.jsonl"}
    assert [name for name in public if personal.search(public[name])] == []
    assert [p["participant"] for p in read_csv(public["participants.csv"])] == ["R001"]
    assert {r["value"] for r in read_csv(public["tidy.csv"]) if r["measure"] == "sus"} == {
        "82.5",
        "37.5",
    }
    assert b"1 of the 2 analysed" in public["README.txt"]
    assert b"recruitment_id" in files["participants.csv"]
    assert b"recruitment_id" not in full["participants.csv"]


@pytest.mark.parametrize("name", ["example", "between"])
def test_the_bundles_script_gives_the_reports_p_values(rscript, make_study, tmp_path, name):
    study = make_study(name, **SHORT | {"primary": ["sus", "queries"]})
    oversight.exclude(rate_many(study, 11, advantage=5)[0], None, "Asleep")
    shutil.unpack_archive(Export(select(study)).write("bundle", tmp_path, False), tmp_path)
    subprocess.run(["Rscript", "reproduce.R"], cwd=tmp_path, check=True, capture_output=True)

    from_r = read_csv((tmp_path / "results.csv").read_bytes())
    primary = gather(select(study), is_withheld=False).results.analysis.primary
    assert 0 < primary[0].p < 1
    for row, comparison in zip(from_r, primary, strict=True):
        expected = pytest.approx([comparison.p, comparison.p_holm], rel=1e-9)
        assert [float(row["p"]), float(row["p_holm"])] == expected


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="Needs sha256sum")
def test_the_models_checksum_can_be_checked_without_berrypick(sample_model):
    command = ["sh", "-c", "export LC_ALL=C; sha256sum * | sha256sum"]
    printed = subprocess.run(command, cwd=sample_model.folder, capture_output=True, text=True)
    assert printed.stdout.split()[0] == checksum(sample_model.folder)


def test_downloads_stream_are_audited_and_give_ids_only_to_an_owner_who_asks(
    study, researcher_client, django_user_model
):
    run = rate(study, person="prolific-7", topics=50, keyword=50)

    def link(**fields):
        page = after_job(researcher_client, researcher_client.post(EXPORTS, fields))
        return f"{EXPORTS}file?{page.wsgi_request.GET.urlencode()}"

    plain, identified = link(kind="csv"), link(kind="csv", ids="on")
    for address, has_ids in ((plain, False), (identified, True)):
        content = b"".join(researcher_client.get(address).streaming_content)
        assert (b"prolific-7" in unzipped(content)["participants.csv"]) == has_ids
    entries = study.audit_entries.filter(action="data.export", actor="rosa")
    assert [entry.detail["recruitment_ids"] for entry in entries] == [True, False]

    analyst = django_user_model.objects.create_user("ana")
    Membership.objects.create(study=study, user=analyst, role="analyst")
    client = signed_in(analyst)
    assert client.post(EXPORTS, {"kind": "csv", "ids": "on"}).status_code == 403
    assert client.get(identified).status_code == 403
    assert client.get(identified.replace("&ids=on", "")).getvalue() == client.get(plain).getvalue()

    erasure.withdraw(run)
    assert "Prepare it again" in researcher_client.get(plain, follow=True).text
