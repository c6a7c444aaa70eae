"""A built report as one HTML file that needs nothing else, and can load nothing else."""

import base64
import hashlib
import shutil
from functools import cache
from pathlib import Path

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from analysis.selection import Selection

BODY, DATA = "body.html", "report.json"

_STATIC = Path(__file__).parents[1] / "static" / "analysis"


@cache
def _styles() -> str:
    shared = settings.PACKAGE / "static" / "berrypick"
    sheets = [
        *(shared / name for name in ("base.css", "components.css")),
        *(_STATIC / name for name in ("statistics.css", "report.css", "report-print.css")),
    ]
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def content_policy() -> str:
    digest = base64.b64encode(hashlib.sha256(_styles().encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


def read_body(folder: Path) -> SafeString:
    return mark_safe((folder / BODY).read_text(encoding="utf-8"))


def as_one_file(selection: Selection, folder: Path) -> str:
    context = {
        "selection": selection,
        "body": read_body(folder),
        "styles": mark_safe(_styles()),
        "policy": content_policy(),
    }
    return render_to_string("analysis/report/standalone.html", context)


def copy_out(selection: Selection, folder: Path, out: Path) -> None:
    """Write report.html and report.json to `out`, with the tables and figures beside them."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "report.html").write_text(as_one_file(selection, folder), encoding="utf-8")
    for file in folder.rglob("*.*"):
        if file.name != BODY:
            target = out / file.relative_to(folder)
            target.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, target)
