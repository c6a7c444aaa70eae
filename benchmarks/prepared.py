"""Collections that the search benchmarks ingest and train once, in a data folder that is kept."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

import django
from platformdirs import user_cache_path

if TYPE_CHECKING:
    from search.models import TopicModel


def add_home_argument(parser: argparse.ArgumentParser) -> None:
    default = user_cache_path("berrypick") / "benchmarks" / "home"
    parser.add_argument("--home", type=Path, default=default, help="delete it to start afresh")


def set_up(home: Path) -> None:
    """Call this before importing NumPy or anything of Berrypick's."""
    os.environ |= {"BERRYPICK_HOME": str(home), "DJANGO_SETTINGS_MODULE": "berrypick.settings"}
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `berrypick` command does.
    os.environ.pop("DATABASE_URL", None)
    django.setup()

    from berrypick.upgrade import prepare_database

    prepare_database()


def trained(name: str, papers: Path) -> "TopicModel":
    """The collection's model, with the default settings."""
    from search.collections.ingest import ingest
    from search.models import Collection
    from search.topic_models.records import latest_model
    from search.topic_models.training import train

    collection = Collection.objects.filter(name=name).first() or ingest(name, [papers]).collection
    return latest_model(collection) or train(collection, None)
