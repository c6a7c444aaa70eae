"""Tells a failure of the disk or the database from a fault in the program."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError


def storage_problem(error: BaseException | None) -> str | None:
    """A sentence that names the problem, if `error` is one of storage."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The disk is full."
    if not isinstance(error, OperationalError | InterfaceError | sqlite3.OperationalError):
        return None

    if "disk is full" in str(error) or "No space left" in str(error):
        return "The disk is full."
    if "disk I/O error" in str(error):
        return "The disk is full or failing."
    return "The database is not answering."
