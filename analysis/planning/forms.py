from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from analysis.planning.power import BOUNDS

MAX_FILE_MB = 20
TABLES = forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx"})
DESIGNS = [
    ("within", "Within subjects: everyone uses every system"),
    ("between", "Between subjects: everyone uses one system"),
]


def _check_size(upload: UploadedFile) -> None:
    if (upload.size or 0) > MAX_FILE_MB * 2**20:
        raise forms.ValidationError(f"The file is larger than the limit of {MAX_FILE_MB} MB.")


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
    file = forms.FileField(label="CSV or Excel file", widget=TABLES, validators=[_check_size])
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
    file = forms.FileField(
        label="Pilot data",
        help_text="A file as for Compare. It supplies the difference and the standard deviation "
        "where you leave them empty.",
        widget=TABLES,
        validators=[_check_size],
        required=False,
    )
    measure = forms.CharField(
        label="Measure in the pilot data", help_text="If it has several.", required=False
    )
