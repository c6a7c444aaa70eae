from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from analysis.planning.datafile import DataFile, read_data_file
from analysis.planning.power import BOUNDS
from analysis.stats.results import Design
from jobs.errors import UserError

MAX_FILE_MB = 20
TABLES = forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx"})
DESIGNS = [
    ("within", "Within subjects: everyone uses every system"),
    ("between", "Between subjects: everyone uses one system"),
]


def read_upload(upload: UploadedFile, design: Design | None, decimal: str) -> DataFile:
    """The file is read from a folder that goes again at once: nothing of it is kept."""
    if (upload.size or 0) > MAX_FILE_MB * 2**20:
        raise UserError(f"{upload.name} is larger than {MAX_FILE_MB} MB, which is the limit.")
    with TemporaryDirectory() as folder:
        path = Path(folder) / Path(upload.name or "upload").name[-60:]
        path.write_bytes(upload.read())
        return read_data_file(path, design, decimal)


def _count(field: str, label: str, **options: Any) -> forms.IntegerField:
    _, least, most = BOUNDS[field]
    return forms.IntegerField(label=label, min_value=int(least), max_value=int(most), **options)


class TableForm(forms.Form):
    decimal = forms.ChoiceField(
        label="Decimal mark",
        choices=[("", "As the numbers show"), (".", "Point: 1.5"), (",", "Comma: 1,5")],
        required=False,
    )


class CompareForm(TableForm):
    file = forms.FileField(label="CSV or Excel file", widget=TABLES)
    primary = forms.CharField(
        label="Primary measures",
        help_text="Column names, separated by commas. The others become exploratory. "
        "Leave it empty to treat all alike.",
        required=False,
    )
    design = forms.ChoiceField(choices=[("", "As the ids show"), *DESIGNS], required=False)
    unpaired = forms.BooleanField(
        label="Also run the test that ignores pairing, to replicate earlier work", required=False
    )

    field_order = ["file", "primary", "design", "decimal", "unpaired"]

    def clean_primary(self) -> list[str]:
        return [name for name in self.cleaned_data["primary"].split(",") if name.strip()]


class PowerForm(TableForm):
    design = forms.ChoiceField(choices=DESIGNS)
    difference = forms.FloatField(
        label="Difference to find",
        help_text="The smallest that would matter, in the measure’s unit: 8 points of SUS, say.",
        required=False,
    )
    sd = forms.FloatField(
        label="Standard deviation",
        help_text="Within subjects, of one person’s difference between two systems. "
        "Between subjects, of people’s values on one system.",
        required=False,
    )
    systems = _count("systems", "Systems", initial=2)
    tasks = _count("tasks", "Tasks", initial=1, help_text="Between subjects only.")
    measures = _count("measures", "Primary measures", initial=1)
    target = forms.IntegerField(label="Power wanted (%)", min_value=50, max_value=99, initial=80)
    drop_out = forms.IntegerField(label="Drop-out (%)", min_value=0, max_value=90, initial=0)
    pilot = forms.FileField(
        label="Pilot data",
        help_text="A file as for Compare. It supplies the difference and the standard deviation "
        "where you leave them empty.",
        widget=TABLES,
        required=False,
    )
    measure = forms.CharField(
        label="Measure in the pilot data", help_text="If it has several.", required=False
    )

    def clean_target(self) -> float:
        return self.cleaned_data["target"] / 100

    def clean_drop_out(self) -> float:
        return self.cleaned_data["drop_out"] / 100
