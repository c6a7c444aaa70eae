"""Everything in the report that compares systems, which is withheld until someone looks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from analysis.dataset import Dataset
from analysis.measures.catalogue import Entry
from analysis.records import Participant
from analysis.report.questionnaires import QuestionnaireResults, Summaries, describe_questionnaire
from analysis.stats.analyse import analyse
from analysis.stats.pairs import summarise
from analysis.stats.results import PRIMARY, Analysis, Comparison, Summary
from analysis.stats.tidy import TidyTable
from analysis.stats.wording import finding, headline
from studies.models import Run

MOST_FINDINGS = 6


@dataclass(frozen=True)
class Rerun:
    """The primary comparisons with other participants."""

    who: str
    n: int
    analysis: Analysis
    changes_conclusion: bool = False


@dataclass(frozen=True)
class Description:
    entry: Entry
    summaries: list[Summary | None]
    """For each system; None where the measure does not apply."""

    def as_json(self) -> dict[str, Any]:
        return {
            "label": self.entry.measure.title,
            "meaning": self.entry.meaning,
            "not_applicable_to": self.entry.not_for_systems,
            "summaries": [asdict(summary) for summary in self.summaries if summary],
        }


@dataclass(frozen=True)
class PeriodScores:
    participant: str
    system: str
    task: str
    period: int
    primary: dict[str, float | None]


@dataclass(frozen=True)
class Results:
    analysis: Analysis
    reruns: list[Rerun]
    questionnaires: list[QuestionnaireResults]
    descriptions: list[Description]
    periods: list[PeriodScores]

    @property
    def headline(self) -> str:
        return headline(replace(self.analysis, comparisons=self._quoted()))

    @property
    def findings(self) -> list[str]:
        """With many pairs of systems, the inconclusive ones share a sentence."""
        comparisons = self._quoted()
        told = [c for c in comparisons if c.significant or len(comparisons) <= MOST_FINDINGS]
        findings = [finding(comparison) for comparison in told]
        if rest := len(comparisons) - len(told):
            findings.append(
                f"In {rest} of the {len(comparisons)} primary comparisons, the data do not show "
                "which system is higher. That is no evidence that they are equal: the table gives "
                "the intervals."
            )
        return findings

    @property
    def exploratory(self) -> dict[str, tuple[Comparison, ...]]:
        """The families of measures, without those of single items."""
        described = {description.entry.measure.family for description in self.descriptions}
        families = self.analysis.families.items()
        return {name: members for name, members in families if name in described - {PRIMARY}}

    def as_json(self) -> dict[str, Any]:
        tests = self.analysis.as_json()
        return {
            "findings": self.findings,
            **{part: tests[part] for part in ("comparisons", "omnibus", "checks", "cross_checks")},
            "reruns": [
                {
                    "who": rerun.who,
                    "n": rerun.n,
                    "changes_conclusion": rerun.changes_conclusion,
                    "comparisons": rerun.analysis.as_json()["comparisons"],
                }
                for rerun in self.reruns
            ],
            "scores": [asdict(score) for each in self.questionnaires for score in each.scores],
            "measures": {d.entry.measure.name: d.as_json() for d in self.descriptions},
            "periods": [asdict(period) for period in self.periods],
        }

    def omnibus_of(self, families: set[str]) -> Analysis:
        omnibus = tuple(test for test in self.analysis.omnibus if test.measure.family in families)
        return replace(self.analysis, omnibus=omnibus)

    def _quoted(self) -> tuple[Comparison, ...]:
        """In a sentence, a bare id such as topics would read as an ordinary word."""
        return tuple(
            replace(c, systems=(f"“{c.systems[0]}”", f"“{c.systems[1]}”"))
            for c in self.analysis.primary
        )


def compare_systems(dataset: Dataset) -> Results:
    tidy = dataset.tidy()
    measures = [entry.measure for entry in dataset.entries.values()]
    analysis = analyse(tidy, measures, dataset.systems, dataset.definition.design, unpaired=True)
    comparisons = tuple(filter(_is_shown, analysis.comparisons))
    analysis = replace(analysis, comparisons=comparisons)

    summaries = _summaries(tidy, dataset)
    return Results(
        analysis,
        _reruns(dataset, analysis),
        [
            describe_questionnaire(questionnaire, dataset, analysis, summaries)
            for questionnaire in dataset.definition.repeated_questionnaires
        ],
        [_describe(entry, summaries) for entry in dataset.entries.values() if not entry.is_item],
        _period_scores(dataset),
    )


def _period_scores(dataset: Dataset) -> list[PeriodScores]:
    periods: dict[tuple[str, str, str, int], dict[str, float | None]] = defaultdict(dict)
    for row in dataset.rows(dataset.included):
        if row.measure in dataset.definition.primary:
            periods[row[:4]][row.measure] = row.value
    return [PeriodScores(*place, values) for place, values in periods.items()]


def _is_shown(comparison: Comparison) -> bool:
    """The table of measures accounts for an exploratory one that a system has no values for."""
    return comparison.measure.is_primary or all(summary.n for summary in comparison.summaries)


def _summaries(tidy: pd.DataFrame, dataset: Dataset) -> Summaries:
    table = TidyTable(tidy, dataset.systems)
    samples = {name: table.sample(name).values.T for name in dataset.entries}
    return {
        name: {
            system: summarise(system, values[pd.notna(values)])
            for system, values in zip(dataset.systems, sample, strict=True)
        }
        for name, sample in samples.items()
    }


def _describe(entry: Entry, summaries: Summaries) -> Description:
    by_system = summaries[entry.measure.name].items()
    return Description(entry, [None if s in entry.not_for_systems else v for s, v in by_system])


def _reruns(dataset: Dataset, analysis: Analysis) -> list[Rerun]:
    primary = [entry.measure for entry in dataset.entries.values() if entry.measure.is_primary]
    reruns = []
    for who, people in _other_samples(dataset):
        tidy, design = dataset.tidy(people), dataset.definition.design
        again = analyse(tidy, primary, dataset.systems, design, diagnostics=False)
        differs = _conclusions(again) != _conclusions(analysis)
        reruns.append(Rerun(who, len(people), again, differs))
    main = Rerun(
        "The main analysis", len(dataset.included), replace(analysis, comparisons=analysis.primary)
    )
    return [main, *reruns] if reruns else []


def _other_samples(dataset: Dataset) -> Iterator[tuple[str, list[Participant]]]:
    completed = [p for p in dataset.participants if p.run.status == Run.Status.COMPLETED]
    samples = {
        "With excluded runs": [p for p in completed if not p.run.surplus],
        "With surplus runs": [p for p in completed if not p.run.excluded_at],
        "With excluded and surplus runs": completed,
    }
    seen = [{person.label for person in dataset.included}]
    for who, people in samples.items():
        if (labels := {person.label for person in people}) not in seen:
            seen.append(labels)
            yield who, people


def _conclusions(analysis: Analysis) -> list[str | None]:
    return [
        comparison.higher if comparison.significant else None for comparison in analysis.primary
    ]
