from django import forms

from studies.definition.base import MAX_TEXT
from studies.grading.answers import GRADES

MARKS = [(mark, str(mark)) for mark in GRADES]


class MarkForm(forms.Form):
    mark = forms.TypedChoiceField(choices=MARKS, coerce=int)


class SettleForm(forms.Form):
    mark = forms.TypedChoiceField(choices=MARKS, coerce=int, required=False, empty_value=None)


class RedactForm(forms.Form):
    text = forms.CharField(
        label="What graders read",
        help_text="Replace whatever gives the system away, for instance with [removed]. "
        "The participant’s own answer is kept.",
        widget=forms.Textarea(attrs={"rows": 10}),
        max_length=2 * MAX_TEXT,
    )
