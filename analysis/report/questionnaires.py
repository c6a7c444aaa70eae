"""Each repeated questionnaire: its scores, its reliability, and its items one by one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.dataset import Dataset
from analysis.figures.likert import LikertItem, likert_plot
from analysis.figures.plot import Plot
from analysis.measures.catalogue import compared_items, item_name, scales, score_name
from analysis.questions import point_labels
from analysis.stats.results import Analysis, Comparison, Omnibus, Summary
from analysis.stats.scales import Reliability, cronbach_alpha, sus_grade
from studies.definition.questionnaire import Item, Questionnaire, Scale
from studies.definition.standard import standard_questionnaires

ITEMS_A_PLOT = 16

Summaries = dict[str, dict[str, Summary]]
"""By measure, then by system."""
Forms = dict[str, list[dict[str, float | None]]]
"""By system, each participant's answers."""


@dataclass(frozen=True)
class Score:
    scale: str
    summary: Summary
    reliability: Reliability
    sus_grade: str


@dataclass(frozen=True)
class ItemRow:
    number: int
    text: str
    is_reversed: bool
    means: list[float | None]
    best: float | None
    """The most favourable mean, unless all are equal or the item has no favourable end."""
    test: Comparison | Omnibus | None

    @property
    def unpaired_p(self) -> float | None:
        beside = self.test.beside if isinstance(self.test, Comparison) else ()
        return next((effect.p for effect in beside if effect.test == "unpaired"), None)


@dataclass(frozen=True)
class QuestionnaireResults:
    id: str
    label: str
    scores: list[Score]
    items: list[ItemRow]
    plots: list[Plot]

    @property
    def has_grades(self) -> bool:
        return any(score.sus_grade for score in self.scores)


def describe_questionnaire(
    questionnaire: Questionnaire, dataset: Dataset, analysis: Analysis, summaries: Summaries
) -> QuestionnaireResults:
    forms = _forms(questionnaire, dataset)
    items = list(enumerate(compared_items(questionnaire), start=1))
    return QuestionnaireResults(
        questionnaire.id,
        questionnaire.label,
        list(_scores(questionnaire, dataset, forms, summaries)),
        [
            _item_row(n, item, item_name(questionnaire, item), dataset, analysis, summaries)
            for n, item in items
        ],
        list(_plots(questionnaire, items, forms)),
    )


def _forms(questionnaire: Questionnaire, dataset: Dataset) -> Forms:
    """Someone who used a system for several tasks counts once, with their first answers."""
    forms: Forms = {system: [] for system in dataset.systems}
    for person in dataset.included:
        for period in {period.system: period for period in reversed(person.periods)}.values():
            if record := period.ended("questionnaire", questionnaire.id):
                forms[period.system].append(record.numbers)
    return forms


def _scores(
    questionnaire: Questionnaire, dataset: Dataset, forms: Forms, summaries: Summaries
) -> Iterator[Score]:
    for scale in scales(questionnaire):
        name, items = score_name(questionnaire, scale), questionnaire.scored_items(scale)
        for system, summary in summaries[name].items():
            keyed = [
                [questionnaire.keyed(item, _or_nan(form.get(item.id))) for item in items]
                for form in forms[system]
            ]
            mean = summary.mean if scale is None and is_sus(questionnaire) else None
            grade = "" if mean is None else sus_grade(mean)
            yield Score(dataset.entries[name].measure.title, summary, cronbach_alpha(keyed), grade)


def _or_nan(answer: float | None) -> float:
    return np.nan if answer is None else answer


def is_sus(questionnaire: Questionnaire) -> bool:
    """The benchmark holds for SUS in any wording, but not once its items or scoring change."""

    def scoring(each: Questionnaire) -> object:
        items = [(item.reversed, each.scale_of(item).points) for item in each.scored_items()]
        return each.id, each.scoring, items

    return scoring(questionnaire) == scoring(standard_questionnaires()["sus"])


def _item_row(
    number: int, item: Item, name: str, dataset: Dataset, analysis: Analysis, summaries: Summaries
) -> ItemRow:
    tests = analysis.comparisons if len(dataset.systems) == 2 else analysis.omnibus
    test = next((test for test in tests if test.measure.name == name), None)
    compared = test.summaries if isinstance(test, Comparison) else summaries[name].values()
    means = [summary.mean for summary in compared]

    known = [mean for mean in means if mean is not None]
    higher_is_better = dataset.entries[name].measure.higher_is_better
    best = None
    if higher_is_better is not None and len(set(known)) > 1:
        best = max(known) if higher_is_better else min(known)
    return ItemRow(number, item.text, item.reversed, means, best, test)


def _plots(
    questionnaire: Questionnaire, items: list[tuple[int, Item]], forms: Forms
) -> Iterator[Plot]:
    by_scale: dict[Scale, list[LikertItem]] = defaultdict(list)
    for number, item in items:
        if item.kind == "likert":
            scale = questionnaire.scale_of(item)
            given = {system: [form.get(item.id) for form in forms[system]] for system in forms}
            counts = {system: list(map(given[system].count, scale.points)) for system in forms}
            by_scale[scale].append(LikertItem(f"{number}. {item.text}", counts))

    for scale, bars in by_scale.items():
        options = [label or str(point) for point, label in point_labels(scale).items()]
        per_plot = max(1, 2 * ITEMS_A_PLOT // len(forms))
        for start in range(0, len(bars), per_plot):
            yield likert_plot(questionnaire.label, options, bars[start : start + per_plot])
