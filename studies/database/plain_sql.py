"""The simplest reads and writes, for the requests that every participant sends every few seconds.

The ORM spends many times longer composing such a statement than the database does running it,
and much of that inside SQLite's one write lock. Table and column names come only from models.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def fetch(model: type[Row], *, lock: bool = False, **equal: Any) -> Row | None:
    """The row whose columns equal these values. `lock` holds it until the transaction ends."""
    sql = f"SELECT * FROM {model._meta.db_table} WHERE {_assignments(list(equal), ' AND ')}"
    if lock and connections["default"].features.has_select_for_no_key_update:
        sql += " FOR NO KEY UPDATE"
    return next(iter(model._base_manager.raw(sql, list(equal.values()))), None)


def column(model: type[Model], name: str, *, last: bool = False, **equal: Any) -> list[Any]:
    """One column of the matching rows, oldest first, or of the `last` one alone."""
    where, order = _assignments(list(equal), " AND "), "DESC LIMIT 1" if last else "ASC"
    sql = f'SELECT "{name}" FROM {model._meta.db_table} WHERE {where} ORDER BY id {order}'
    with connections["default"].cursor() as cursor:
        cursor.execute(sql, list(equal.values()))
        return [value for (value,) in cursor.fetchall()]


def insert(rows: Sequence[Model]) -> None:
    """Like `bulk_create`, but the rows do not learn their ids."""
    if not rows:
        return
    fields = [field for field in rows[0]._meta.concrete_fields if not field.primary_key]
    names, marks = (
        ", ".join(f'"{field.column}"' for field in fields),
        ", ".join(["%s"] * len(fields)),
    )
    with connections["default"].cursor() as cursor:
        sql = f"INSERT INTO {rows[0]._meta.db_table} ({names}) VALUES ({marks})"
        cursor.executemany(sql, [_values(row, fields) for row in rows])


def save(row: Model, names: Sequence[str]) -> None:
    """Like `save(update_fields=names)`, or an `insert` if the row is new."""
    if row.pk is None:
        insert([row])
        return

    fields = [field for field in row._meta.concrete_fields if field.name in names]
    changes = _assignments([field.attname for field in fields], ", ")
    with connections["default"].cursor() as cursor:
        sql = f"UPDATE {row._meta.db_table} SET {changes} WHERE id = %s"
        cursor.execute(sql, [*_values(row, fields), row.pk])


def _assignments(columns: list[str], separator: str) -> str:
    return separator.join(f'"{name}" = %s' for name in columns)


def _values(row: Model, fields: list[Field]) -> list[Any]:
    connection = connections["default"]
    return [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
