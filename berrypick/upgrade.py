"""Brings the database to this release's layout, before any command uses it."""

import pkgutil
import sys
from datetime import UTC, datetime
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from berrypick.snapshot import save_database
from jobs.errors import UserError

Migration = tuple[str, str]


def prepare_database() -> None:
    """Create or migrate the database, keeping a copy of an older SQLite file first."""
    known = known_migrations()
    if applied_migrations() == known:
        return

    from filelock import FileLock

    with FileLock(settings.HOME / "upgrade.lock"):
        applied = applied_migrations()
        refuse_newer(applied, f"The data in {settings.HOME}")
        if applied == known:
            return
        if applied and connection.vendor == "sqlite":
            copy = settings.HOME / f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite3"
            save_database(copy)
            print(f"Upgrading the database. The old one is kept as {copy}", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def refuse_newer(migrations: set[Migration], what: str) -> None:
    if unknown := migrations - known_migrations():
        app, name = min(unknown)
        raise UserError(
            f"{what} comes from a newer release of Berrypick (it has migration {app}.{name}). "
            "Upgrade Berrypick to use it. Nothing was changed."
        )


def known_migrations() -> set[Migration]:
    """Listed by name, because importing them all would slow every command's start."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def applied_migrations() -> set[Migration]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())
