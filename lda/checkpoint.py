"""Saving a chain now and then, so that a killed fit resumes and ends with the same bits."""

import hashlib
import os
import time
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

# Raise this with any change that alters a chain's state or its draws.
FORMAT = 4
MIN_SECONDS_APART = 2.0
MAX_SHARE_OF_TIME = 0.02

State = dict[str, np.ndarray]


def fingerprint(settings: object, arrays: list[np.ndarray]) -> str:
    digest = hashlib.sha256(repr((FORMAT, settings, [a.shape for a in arrays])).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]


class Checkpoint:
    """One file, named by the fingerprint of the data and settings, so fits can share a folder."""

    def __init__(self, folder: str | os.PathLike[str], name: str) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.path = Path(folder) / f"checkpoint-{name}.npz"
        self._partial = self.path.with_suffix(".partial")
        self._due = time.monotonic() + MIN_SECONDS_APART

    def load(self) -> State | None:
        """The saved state. A damaged file counts as none: starting again gives the same model."""
        try:
            with self.path.open("rb") as file, np.load(file) as arrays:
                return dict(arrays)
        except (FileNotFoundError, BadZipFile, EOFError, ValueError):
            return None

    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, state: State) -> None:
        began = time.monotonic()
        with self._partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **state)
            file.flush()
            os.fsync(file.fileno())
        self._partial.replace(self.path)
        now = time.monotonic()
        self._due = now + max(MIN_SECONDS_APART, (now - began) / MAX_SHARE_OF_TIME)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._partial.unlink(missing_ok=True)
