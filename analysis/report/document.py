"""A report as files: its body, its JSON, and each table and figure on its own."""

import json
from pathlib import Path

from django.core.serializers.json import DjangoJSONEncoder
from django.template.loader import render_to_string

from analysis.report.contents import Report
from analysis.report.exhibits import lay_out
from analysis.report.standalone import BODY, DATA
from analysis.report.tables import period_table


def write_document(report: Report, folder: Path) -> None:
    results, sections = report.results, lay_out(report)
    questionnaires = results.questionnaires if results else []
    context = {
        "report": report,
        "results": results,
        "selection": report.dataset.selection,
        "sections": sections,
        "questionnaires": [(each, sections[f"questionnaire-{each.id}"]) for each in questionnaires],
        "periods": results and period_table(results),
    }
    files = dict(file for section in sections.values() for each in section for file in each.files)
    files[BODY] = render_to_string("analysis/report/body.html", context).encode()
    files[DATA] = json.dumps(report.as_json(), cls=DjangoJSONEncoder, allow_nan=False).encode()

    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
