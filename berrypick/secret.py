"""Secrets that are generated once and kept in the data folder."""

import secrets
from pathlib import Path

from filelock import FileLock


def kept_secret(path: Path, n_bytes: int) -> str:
    """The secret at `path`, generated on first use and readable by its owner alone."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                aside = path.with_suffix(".new")
                aside.touch(mode=0o600)
                aside.write_text(secrets.token_urlsafe(n_bytes))
                aside.replace(path)
    return path.read_text().strip()
