"""Transactions in which one run, or one study, belongs to the caller alone.

SQLite has one writer at a time anyway; on PostgreSQL these lock the row. Whoever needs both
locks takes the run's first.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.http import Http404

from studies.database import plain_sql
from studies.models import Run, Study

_RUN_STATE = [
    "status",
    "sequence",
    "holds_place",
    "surplus",
    "position",
    "finished_at",
    "excluded_at",
    "event_count",
    "rate_minute",
    "rate_count",
]


@contextmanager
def locked_run(run: Run) -> Iterator[None]:
    """Also brings the run's changing state up to date."""
    with transaction.atomic():
        fresh = plain_sql.fetch(Run, id=run.pk, lock=True)
        if fresh is None:
            raise Http404
        for name in _RUN_STATE:
            setattr(run, name, getattr(fresh, name))
        yield


@contextmanager
def locked_study(study: Study) -> Iterator[None]:
    """Also brings the study up to date."""
    with transaction.atomic():
        study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
        yield
