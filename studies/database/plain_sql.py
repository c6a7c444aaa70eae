"""The simplest reads and writes, for the requests that every participant sends every few seconds.

The ORM spends many times longer composing such a statement than the database does running it,
and much of that inside SQLite's one write lock. Table and column names come only from models.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def fetch(model: type[Row], *, lock: bool = False, **equal: Any) -> Row | None:
    """The row whose columns equal these values. `lock` holds it until the transaction ends."""
    connection, (select, names, converters) = connections["default"], _reading(model)
    sql = f"{select} WHERE {_assignments(list(equal), ' AND ')}"
    if lock and connection.features.has_select_for_no_key_update:
        sql += " FOR NO KEY UPDATE"
    with connection.cursor() as cursor:
        cursor.execute(sql, list(equal.values()))
        values = list(cursor.fetchone() or ())
    if not values:
        return None

    for position, col, convert in converters:
        values[position] = convert(values[position], col, connection)
    return model.from_db("default", names, values)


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
    names, marks = _columns(fields), ", ".join(["%s"] * len(fields))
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


@cache
def _reading(model: type[Model]) -> tuple[str, list[str], list[tuple[int, Any, Callable]]]:
    """How to select a whole row, its attributes, and what the ORM would do to each value."""
    connection, table = connections["default"], model._meta.db_table
    fields = model._meta.concrete_fields
    converters = [
        (position, col, convert)
        for position, col in enumerate(field.get_col(table) for field in fields)
        for convert in connection.ops.get_db_converters(col) + col.get_db_converters(connection)
    ]
    return f"SELECT {_columns(fields)} FROM {table}", [f.attname for f in fields], converters


def _columns(fields: Iterable[Field]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def _assignments(columns: list[str], separator: str) -> str:
    return separator.join(f'"{name}" = %s' for name in columns)


def _values(row: Model, fields: list[Field]) -> list[Any]:
    connection = connections["default"]
    return [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
