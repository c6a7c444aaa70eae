"""Finding, naming, locking and deleting collections."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import router
from django.db.models import ProtectedError
from django.db.models.deletion import Collector

from jobs.errors import UserError
from jobs.progress import Progress, silent
from search.models import Collection

NAME = re.compile(r"\w[\w .+()-]{0,99}(?<! )")


def find_collection(name: str) -> Collection:
    if collection := Collection.objects.filter(name=name).first():
        return collection
    names = ", ".join(Collection.objects.values_list("name", flat=True))
    raise UserError(
        f"There is no collection called {name!r}. "
        + (f"The collections are: {names}." if names else "Create it with `berrypick ingest`.")
    )


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise UserError(
            f"{name[:120]!r} cannot be a collection's name. Use up to 100 letters, digits, spaces, "
            "hyphens and full stops, starting with a letter or a digit."
        )


def incoming_folder() -> Path:
    """Holds unfinished work, which no backup needs."""
    folder = Path(settings.HOME) / "incoming"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def work_path(name: str, kind: str) -> Path:
    """A place for work on a collection, which need not exist yet."""
    return incoming_folder() / f"{hashlib.sha256(name.encode()).hexdigest()[:24]}.{kind}"


@contextmanager
def exclusively(path: Path, waiting_for: str, progress: Progress = silent) -> Iterator[None]:
    """Holds a lock among processes, which dies with the process that has it."""
    from filelock import FileLock, Timeout  # Slow to import, and a search needs no lock.

    lock = FileLock(path)
    while True:
        try:
            lock.acquire(timeout=0.5)
            break
        except Timeout:
            progress(f"Waiting for {waiting_for}", 0, 0)
    try:
        yield
    finally:
        lock.release()


def is_in_use(collection: Collection) -> bool:
    """Whether a study has pinned one of the collection's models."""
    try:
        Collector(using=router.db_for_write(Collection)).collect([collection])
    except ProtectedError:
        return True
    return False


def delete_collection(collection: Collection) -> None:
    """Deletes the collection with its indexes and models, unless a study uses it."""

    def refuse(stage: str, done: int, total: int) -> None:
        raise UserError(f"Papers are being added to {collection.name!r}. Wait, or cancel that job.")

    with exclusively(work_path(collection.name, "lock"), "an ingest", refuse):
        try:
            collection.delete()
        except ProtectedError:
            raise UserError(f"A study uses {collection.name!r}, so it cannot be deleted.") from None
        for folder in (collection.folder, work_path(collection.name, "harvest")):
            shutil.rmtree(folder, ignore_errors=True)
