"""A task's relevance judgments, uploaded as a TREC qrels file."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from studies.definition.schema import read_judgments
from studies.researcher.builder.inputs import Controls, Data, Input, Model

MAX_BYTES = 30_000_000
TOPICS_NAMED = 8


@dataclass(frozen=True)
class Judgments(Input):
    """Between one post and the next, the judgments travel in a hidden field."""

    is_known: Callable[[str], bool] = lambda paper: True

    def controls(self, model: Model, name: str, data: Data) -> Controls:
        judgments = data.get(self.key, {})
        upload = forms.FileField(label=self.label, help_text=self._summary(judgments))
        topic = forms.CharField(
            label="Topic in that file", help_text="Needed only if the file judges several topics."
        )
        controls: Controls = {
            f"{name}-file": (upload, None),
            f"{name}-topic": (topic, ""),
            name: (forms.CharField(widget=forms.HiddenInput), json.dumps(judgments)),
        }
        if judgments:
            controls[f"{name}-clear"] = (forms.BooleanField(label="Remove the judgments"), False)
        for field, _ in controls.values():
            field.required = False
        return controls

    def read(self, model: Model, name: str, request: HttpRequest, data: Data) -> None:
        kept = json.loads(request.POST.get(name) or "{}")
        if not isinstance(kept, dict) or not all(type(grade) is int for grade in kept.values()):
            raise ValueError("the judgments were damaged on the way; reload the page")
        data[self.key] = {} if f"{name}-clear" in request.POST else kept
        if upload := request.FILES.get(f"{name}-file"):
            data[self.key] = read_qrels(upload, request.POST.get(f"{name}-topic", "").strip())

    def _summary(self, judgments: dict[str, int]) -> str:
        if not judgments:
            return self.help or ""
        relevant = sum(grade > 0 for grade in judgments.values())
        summary = f"This task has {len(judgments):,} judgments, {relevant:,} of them relevant."
        if unknown := [paper for paper in judgments if not self.is_known(paper)]:
            summary += f" Not in the collection: {len(unknown):,}, such as “{unknown[0]}”."
        return f"{summary} A new file replaces them."


def read_qrels(upload: UploadedFile, topic: str = "") -> dict[str, int]:
    """The judgments of one topic. Raises a ValueError that names the cause."""
    if (upload.size or 0) > MAX_BYTES:
        raise ValueError(f"the file is larger than the limit of {MAX_BYTES // 1_000_000} MB")
    content = upload.read()
    try:
        lines = content.decode(json.detect_encoding(content)).splitlines()
    except UnicodeDecodeError:
        raise ValueError("the file is not Unicode text; save it as UTF-8") from None

    if topic and any(map(str.strip, lines)):
        topics = list(dict.fromkeys(line.split()[0] for line in lines if line.strip()))
        if topic not in topics:
            found = ", ".join(name[:20] for name in topics[:TOPICS_NAMED])
            raise ValueError(f"no line starts with the topic “{topic}”; the first are: {found}")
        # Other topics' lines are blanked, so that an error still names the right line.
        lines = [line if line.split()[:1] == [topic] else "" for line in lines]
    if judgments := read_judgments("\n".join(lines)):
        return judgments
    raise ValueError("the file holds no judgments")
