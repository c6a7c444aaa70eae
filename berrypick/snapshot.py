"""The whole database to one file, and back."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.db import connection

from jobs.errors import UserError


def save_database(target: Path) -> None:
    """A consistent copy, taken without stopping the database's writers."""
    if connection.vendor != "sqlite":
        _run_postgres_tool("pg_dump", "--format=custom", f"--file={target}")
        return

    connection.ensure_connection()
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)


def load_database(source: Path) -> None:
    """Replace every table with the copy's."""
    if connection.vendor != "sqlite":
        tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE {tables} CASCADE")
        options = ["--single-transaction", "--no-owner", "--no-privileges"]
        _run_postgres_tool("pg_restore", *options, str(source))
        return

    connection.ensure_connection()
    with closing(sqlite3.connect(source)) as copy:
        copy.backup(connection.connection)


def _run_postgres_tool(tool: str, *arguments: str) -> None:
    (_, *address, name), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, []
    )
    try:
        subprocess.run(
            [tool, *address, f"--dbname={name}", *arguments],
            env={**os.environ, **(secrets or {})},
            capture_output=True,
            text=True,
            check=True,
        )
    except FileNotFoundError as error:
        raise UserError(f"{tool} is not on PATH. Install PostgreSQL's client tools.") from error
    except subprocess.CalledProcessError as error:
        raise UserError(f"{tool} failed: {error.stderr.strip()}") from error
