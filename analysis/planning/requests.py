"""What the Plan and Compare pages were asked, and the answer that a job leaves for them.

Either can take a minute, which a server that participants share cannot spare.
"""

import json
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files.uploadedfile import UploadedFile

from search.collections.catalogue import incoming_folder

KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Request:
    """Its folder is named for its user, so that nobody else's address can lead to it."""

    user_id: int
    token: str

    @property
    def folder(self) -> Path:
        return incoming_folder() / f"planning-{self.user_id}-{self.token}"

    @property
    def upload(self) -> Path | None:
        return next(self.folder.glob("upload/*"), None)

    def save_answer(self, answer: dict[str, Any]) -> None:
        self.folder.mkdir(exist_ok=True)
        (self.folder / "answer.json").write_text(json.dumps(answer))

    def discard_upload(self) -> None:
        shutil.rmtree(self.folder / "upload", ignore_errors=True)

    def answer(self) -> dict[str, Any]:
        """The form's `fields`, and either `html` or an `error`."""
        try:
            return dict(json.loads((self.folder / "answer.json").read_text()))
        except FileNotFoundError:
            return {"error": "That result has gone: results are kept for a day."}


def save_request(user_id: int, upload: UploadedFile | None) -> Request:
    request = Request(user_id, uuid4().hex)
    if upload:
        path = request.folder / "upload" / Path(upload.name or "upload").name[-60:]
        path.parent.mkdir(parents=True)
        path.write_bytes(upload.read())
    return request


def discard_old_requests() -> None:
    for folder in incoming_folder().glob("planning-*"):
        with suppress(FileNotFoundError):  # Another page is discarding it too.
            if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(folder)
