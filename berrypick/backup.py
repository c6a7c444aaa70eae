"""One zip file that holds the database, the secret key, and every collection, index and model."""

import os
import tempfile
import zipfile
import zlib
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from pydantic import BaseModel, ValidationError

from berrypick.snapshot import load_database, save_database
from berrypick.upgrade import applied_migrations, prepare_database, refuse_newer
from jobs.errors import UserError
from jobs.progress import Progress, silent
from search.models import Collection
from studies.models import Study

FORMAT = 1
MANIFEST, DATABASE = "manifest.json", "database"
# The key is needed to recognise a returning participant by the hash of their recruitment id.
KEPT = ("secret-key", "collections", "locale")
TRIES = 3


class Manifest(BaseModel):
    format: int
    database: str
    migrations: list[tuple[str, str]]


def back_up(target: Path, progress: Progress = silent) -> None:
    """Safe during a study. `target` appears whole or not at all, readable by its owner alone."""
    if target.exists():
        raise UserError(f"{target} exists already. Name a new file, or remove that one first.")
    target.parent.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as scratch:
        aside = Path(scratch, "backup.zip")
        aside.touch(mode=0o600)
        if not any(_write(aside, progress) for _ in range(TRIES)):
            raise UserError("Collections or models keep being deleted meanwhile. Try again later.")
        with aside.open("rb+") as file:
            os.fsync(file.fileno())
        aside.replace(target)


def _write(path: Path, progress: Progress) -> bool:
    """False if a file that the copied database may name was deleted before it could be read.

    Such a file never changes, is written before its row, and is deleted after it.
    """
    manifest = Manifest(
        format=FORMAT, database=connection.vendor, migrations=sorted(applied_migrations())
    )
    progress("Copying the database", 0, 0)
    before = _kept_files()
    save_database(path.with_name(DATABASE))
    files = sorted(before | _kept_files())

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json())
        archive.write(path.with_name(DATABASE), DATABASE)
        for number, name in enumerate(files):
            progress("Copying files", number, len(files))
            try:
                archive.write(settings.HOME / name, name)
            except FileNotFoundError:
                return False
    return True


def _kept_files() -> set[Path]:
    found: set[Path] = set()
    for root in (settings.HOME / name for name in KEPT):
        found.update(file.relative_to(settings.HOME) for file in [root, *root.rglob("*")])
    return {name for name in found if _is_finished(name) and (settings.HOME / name).is_file()}


def _is_finished(name: Path) -> bool:
    return not any(part.startswith(".") or part == "checkpoints" for part in name.parts)


def restore(source: Path, progress: Progress = silent) -> None:
    """Fill an empty installation from a backup, which may be an older release's."""
    if User.objects.exists() or Collection.objects.exists() or Study.objects.exists():
        raise UserError(
            "This installation already holds data, which restoring would destroy. Point "
            "BERRYPICK_HOME at a new folder (and DATABASE_URL, if you use it, at a new database)."
        )

    with tempfile.TemporaryDirectory(prefix=".restore-", dir=settings.HOME) as scratch:
        unpacked = Path(scratch)
        _unpack(source, unpacked, progress)

        # The database comes last: until it is in, a restore that failed can be run again.
        for name in KEPT:
            if (settings.HOME / name).exists() and (unpacked / name).exists():
                (settings.HOME / name).replace(unpacked / f"replaced-{name}")
            if (unpacked / name).exists():
                (unpacked / name).replace(settings.HOME / name)
        progress("Loading the database", 0, 0)
        load_database(unpacked / DATABASE)
    prepare_database()


def _unpack(source: Path, folder: Path, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            _check(Manifest.model_validate_json(archive.read(MANIFEST)), source)
            members = archive.infolist()
            for number, member in enumerate(members):
                progress("Unpacking", number, len(members))
                archive.extract(member, folder)
            archive.getinfo(DATABASE)
        (folder / "secret-key").chmod(0o600)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValidationError) as error:
        raise UserError(
            f"{source} is damaged, or was not written by `berrypick backup`. Nothing was changed."
        ) from error


def _check(manifest: Manifest, source: Path) -> None:
    if manifest.format > FORMAT:
        raise UserError(f"{source} comes from a newer release of Berrypick. Upgrade to restore it.")
    refuse_newer(set(manifest.migrations), str(source))
    if manifest.database != connection.vendor:
        remedy = "Unset DATABASE_URL" if manifest.database == "sqlite" else "Set DATABASE_URL"
        raise UserError(f"{source} is a backup of {manifest.database}. {remedy} to restore it.")
