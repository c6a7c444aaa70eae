"""The training form, and the controls of the topic browser."""

from typing import Any

from django import forms

from jobs.errors import UserError
from search.models import TopicModel
from search.topic_models.reader import RELEVANCE
from search.topic_models.settings import TrainingSettings

_WORD_LIST = forms.Textarea({"rows": 3, "spellcheck": "false"})


class TrainingForm(forms.Form):
    """Once valid, ``plans`` holds the settings for each number of topics."""

    model = forms.ChoiceField(
        label="Kind",
        choices=TopicModel.Kind.choices,
        help_text="Correlated topics learn which topics go together, pachinko allocation groups "
        "them into areas, and the author-topic model learns each author's interests.",
    )
    topics = forms.CharField(
        label="Number of topics",
        required=False,
        max_length=100,
        help_text="Give several, such as 20, 50, 100, to train a model for each and compare them.",
    )
    sweeps = forms.IntegerField(required=False, min_value=1, help_text="Passes of the sampler.")
    seed = forms.IntegerField(
        required=False, min_value=0, help_text="The same seed gives exactly the same model."
    )
    super_topics = forms.IntegerField(
        label="Super-topics", required=False, min_value=2, help_text="Pachinko allocation only."
    )
    alpha = forms.FloatField(
        required=False, help_text="For each topic. Empty: learned. The thesis fixes it at 0.1."
    )
    beta = forms.FloatField(
        required=False, help_text="Empty: learned. Giving either prior fixes both. Thesis: 0.001."
    )
    normalization = forms.ChoiceField(
        label="Word forms",
        choices=[("stem", "Join by stem"), ("lemma", "Join by dictionary form (lemma)")],
    )
    min_papers = forms.IntegerField(
        label="Fewest papers", required=False, min_value=1, help_text="Rarer words are left out."
    )
    max_share = forms.FloatField(
        label="Largest share of papers",
        required=False,
        min_value=0,
        max_value=1,
        help_text="From 0 to 1. Commoner words are left out.",
    )
    stop_words = forms.CharField(
        label="Stop list",
        required=False,
        widget=_WORD_LIST,
        help_text="Left out in all their forms, as well as the built-in list.",
    )
    keep_words = forms.CharField(
        label="Keep list",
        required=False,
        widget=_WORD_LIST,
        help_text="Kept despite the limits and the built-in list, unless your stop list has them.",
    )

    def __init__(self, data: Any, settings: TrainingSettings, n_papers: int, **initial: str):
        values = settings.model_dump()
        for name in ("stop_words", "keep_words"):
            values[name] = " ".join(values[name])
        super().__init__(data, initial=values | initial)
        defaults = TrainingSettings().for_size(n_papers)
        for name in ("topics", "sweeps", "min_papers", "max_share"):
            self.fields[name].widget.attrs["placeholder"] = getattr(defaults, name)
        self.plans: list[TrainingSettings] = []

    def clean(self) -> None:
        if not self.errors:
            try:
                self.plans = TrainingSettings.for_each_count(**self.cleaned_data)
            except UserError as error:
                raise forms.ValidationError(str(error)) from error


class BrowsingForm(forms.Form):
    """Anything that is not understood falls back to its default."""

    words = forms.CharField(
        label="Find topics with", required=False, max_length=200, widget=forms.SearchInput
    )
    order = forms.ChoiceField(
        label="Order",
        required=False,
        choices=[
            ("", "Largest or best match first"),
            ("coherent", "Most coherent first"),
            ("incoherent", "Least coherent first"),
            ("number", "By number"),
        ],
    )
    relevance = forms.FloatField(required=False, min_value=0, max_value=1)

    def choices(self) -> tuple[str, str, float]:
        self.is_valid()
        given = self.cleaned_data
        relevance = RELEVANCE if given.get("relevance") is None else given["relevance"]
        return given.get("words", ""), given.get("order", ""), relevance
