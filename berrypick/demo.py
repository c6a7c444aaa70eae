"""Sets up a collection, a model, the example study and its simulated report. Safe to repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.text import slugify

from analysis.report.builds import prepare_simulated_report
from berrypick import accounts
from berrypick.secret import kept_secret
from jobs.progress import Progress
from search.collections.ingest import ingest
from search.models import Collection
from search.topic_models.records import latest_model
from search.topic_models.training import train
from studies import lifecycle
from studies.definition import yaml_file
from studies.definition.templates import template_text
from studies.models import Study
from studies.simulation.recruiting import simulate

RESEARCHER = "researcher"
SIMULATED_PARTICIPANTS = 24


@dataclass(frozen=True)
class Demo:
    collection: Collection
    study: Study
    password: str | None
    """None once the researcher has chosen another."""


def prepare_demo(files: Sequence[Path], progress: Progress) -> Demo:
    collection = _collection(files, progress)
    model = latest_model(collection)
    if model is None or model.is_outdated:
        train(collection, progress=progress)

    password = kept_secret(settings.HOME / "demo-password", accounts.PASSWORD_BYTES)
    researcher = User.objects.filter(username=RESEARCHER).first()
    researcher = researcher or accounts.create_researcher(RESEARCHER, password)

    study = _study(collection, researcher)
    if study.state == Study.State.DRAFT:
        simulate(study, SIMULATED_PARTICIPANTS, progress=progress)
        lifecycle.open_study(study, researcher)
    prepare_simulated_report(study, progress)
    return Demo(collection, study, password if researcher.check_password(password) else None)


def _collection(files: Sequence[Path], progress: Progress) -> Collection:
    if files:
        name = slugify(files[0].name.split(".")[0])[:40].strip("-_") or "papers"
        return ingest(name, files, progress=progress).collection

    sample = sorted((settings.FIXTURES / "sample").glob("*.jsonl"))
    found = Collection.objects.filter(name="sample").first()
    return found or ingest("sample", sample, is_sample=True, progress=progress).collection


def _study(collection: Collection, researcher: User) -> Study:
    """The first demo's study is `example`. One on other papers gets its own beside it."""
    slug = "example"
    study = Study.objects.filter(slug=slug).first()
    if study and not _is_ours(study, collection, researcher):
        slug = f"example-{collection.name}".replace("_", "-")[:40].rstrip("-")
        study = Study.objects.filter(slug=slug).first()

    text = template_text("example", collection=collection.name, slug=slug)
    return study or lifecycle.create_study(yaml_file.parse(text), researcher, yaml=text)


def _is_ours(study: Study, collection: Collection, researcher: User) -> bool:
    is_owned = study.memberships.filter(user=researcher).exists()
    return is_owned and study.draft.collection == collection.name
