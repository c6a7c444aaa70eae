"""The forms for uploading files, saying how to read them, and harvesting."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from jobs.errors import UserError
from lda.text.stemming import LANGUAGES
from search.collections.catalogue import check_name
from search.collections.harvest import set_spec
from search.readers.columns import LABELS
from search.readers.dates import is_iso
from search.readers.records import ReadOptions

NO_COLUMN = "(none)"
ENCODINGS = [
    ("", "Unicode or Western (Windows-1252)"),
    ("cp1252", "Western (Windows-1252)"),
    ("cp1250", "Central European (Windows-1250)"),
    ("cp1251", "Cyrillic (Windows-1251)"),
    ("cp1253", "Greek (Windows-1253)"),
    ("cp1254", "Turkish (Windows-1254)"),
    ("cp1256", "Arabic (Windows-1256)"),
    ("mac_roman", "Western (Mac Roman)"),
    ("gb18030", "Simplified Chinese (GB 18030)"),
    ("big5", "Traditional Chinese (Big5)"),
    ("cp932", "Japanese (Shift JIS)"),
    ("cp949", "Korean (EUC-KR)"),
]
DATE_ORDERS = [("", "Work it out"), ("dmy", "Day first"), ("mdy", "Month first")]


@contextmanager
def as_field_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise forms.ValidationError(str(error)) from None


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class NamedForm(forms.Form):
    name = forms.CharField(
        label="Collection",
        max_length=100,
        help_text="A new name creates a collection. An existing name adds to that one.",
        widget=forms.TextInput({"list": "collection-names", "autocomplete": "off"}),
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        with as_field_error():
            check_name(name)
        return name


class UploadForm(NamedForm):
    exports = FilesField(
        label="Files",
        help_text="BibTeX, RIS, CSV, TSV, XLSX, JSON Lines or XML; compressed or in a zip if you "
        "like. Exports from Scopus, Web of Science, IEEE Xplore, Zotero, OpenAlex, PubMed and "
        "arXiv work as they are.",
    )
    language = forms.ChoiceField(
        choices=[("", "Unchanged (English if new)")] + [(name, name.title()) for name in LANGUAGES],
        required=False,
        help_text="Decides stemming and stop words. Papers in any language are found by keyword.",
    )


class ReadingForm(forms.Form):
    """Everything is optional: what is left empty is recognised from the files."""

    encoding = forms.ChoiceField(choices=ENCODINGS, required=False)
    date_order = forms.ChoiceField(
        label="Dates such as 01/02/2024", choices=DATE_ORDERS, required=False
    )
    categories = forms.CharField(
        required=False, help_text="Separated by commas. “cs” covers cs.AI, cs.IR and the rest."
    )
    since = forms.CharField(label="From", required=False, help_text="YYYY, YYYY-MM or YYYY-MM-DD")
    until = forms.CharField(required=False, help_text="This year, month or day is included.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field, label in LABELS.items():
            self.fields[f"column_{field}"] = forms.CharField(label=label, required=False)

    def offer_columns(self, names: Sequence[str]) -> None:
        choices = [("", "Automatic"), (NO_COLUMN, "None"), *((name, name[:60]) for name in names)]
        for field in LABELS:
            self.fields[f"column_{field}"].widget = forms.Select(choices=choices)

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{field}"] for field in LABELS]

    def clean(self) -> None:
        for name in ("since", "until"):
            if (date := self.cleaned_data.get(name)) and not is_iso(date):
                self.add_error(name, "Write a date as YYYY, YYYY-MM or YYYY-MM-DD.")

    def options(self) -> ReadOptions:
        data = self.cleaned_data
        chosen = {field: data.get(f"column_{field}") for field in LABELS}
        columns = {key: "" if name == NO_COLUMN else name for key, name in chosen.items() if name}
        return ReadOptions(columns, data.get("encoding", ""), data.get("date_order", ""))


class HarvestForm(NamedForm):
    set = forms.CharField(
        label="arXiv archive or category", help_text="Such as cs, cs.IR or stat.ML."
    )
    since = forms.DateField(
        label="Changed since",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Leave it empty for everything, or for what has changed since the last harvest.",
    )
    until = forms.DateField(
        label="Changed until", required=False, widget=forms.DateInput({"type": "date"})
    )
    limit = forms.IntegerField(label="At most this many papers", required=False, min_value=1)

    def clean_set(self) -> str:
        with as_field_error():
            return set_spec(self.cleaned_data["set"])

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the first day.")
