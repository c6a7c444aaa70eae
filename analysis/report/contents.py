"""All that a report says, before it is laid out."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone

from analysis.anomalies.flags import Flag, find_flags
from analysis.dataset import Dataset, load
from analysis.looks import Disclosures, disclosures
from analysis.report.flow import Flow, describe_flow
from analysis.report.methods import MethodsSection, write_methods
from analysis.report.responses import Responses, gather_responses
from analysis.report.results import Results, compare_systems
from analysis.selection import Selection
from analysis.stats.wording import listed
from jobs.progress import Progress, silent
from studies.grading.summary import GradingSummary, counted, summarise_grading


@dataclass(frozen=True)
class Report:
    dataset: Dataset
    built_at: datetime
    is_withheld: bool
    """Whether the comparisons are kept back because the study is recruiting."""
    results: Results | None
    """None if they are withheld, or there is nobody to analyse."""
    flow: Flow
    flags: list[Flag]
    disclosures: Disclosures
    grading: GradingSummary | None
    responses: Responses
    methods: MethodsSection | None

    @property
    def headline(self) -> str:
        n = len(self.dataset.included)
        if not n:
            return "There are no completed runs to analyse, so there is no finding."
        if self.results is None:
            target = self.dataset.definition.recruitment.target
            return f"The study is recruiting, with {n} of {target} runs in. Results are withheld."
        if n == 1:
            return "One participant is too few to compare the systems."
        return self.results.headline

    @property
    def interviews(self) -> dict[str, str]:
        return {p.label: p.run.interview for p in self.dataset.participants if p.run.interview}

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before they repeat the headline."""
        return [*self._on_the_sample(), *self._on_looking(), *self._on_the_results()]

    def _on_the_sample(self) -> Iterator[str]:
        n, target = len(self.dataset.included), self.dataset.definition.recruitment.target
        if self.results and self.dataset.selection.mode == "live" and n < target:
            yield f"The sample is {n}, short of the {target} that were planned."
        if others := self.dataset.selection.other_cohorts:
            cohorts = f"Cohort{'s' * (len(others) > 1)} {listed([str(c) for c in others])}"
            yield f"{cohorts} ran a different design, and those runs are not pooled with these."

    def _on_looking(self) -> Iterator[str]:
        if looks := self.disclosures.looks:
            yield (
                f"The comparisons were seen {_times(len(looks))} before recruitment "
                "ended. The p-values do not allow for that: stopping on a promising result makes "
                "a false finding more likely."
            )
        if exports := self.disclosures.exports:
            yield f"Data was exported {_times(len(exports))} before recruitment ended."
        if changes := self.disclosures.changes:
            made = counted(len(changes), "decision")
            yield f"{made} on exclusion came after the results could be seen."

    def _on_the_results(self) -> Iterator[str]:
        if self.results is None:
            return
        if self.grading and self.grading.unmarked and "grade" in self.dataset.definition.primary:
            unmarked = f"{self.grading.unmarked} of {counted(self.grading.answers, 'answer')}"
            yield f"Grading is unfinished, with {unmarked} unmarked, so the finding may change."
        if any(rerun.changes_conclusion for rerun in self.results.reruns):
            yield "The conclusion changes when excluded or surplus runs are counted."
        checks = self.results.analysis.checks
        if carried := [c.measure.title for c in checks if c.kind == "carry-over" and c.flagged]:
            yield f"A check suggests carry-over on {listed(carried)}, which could bias the result."

    def as_json(self) -> dict[str, Any]:
        selection = self.dataset.selection
        return {
            "study": selection.study.slug,
            "title": selection.study.title,
            "mode": selection.mode,
            "simulated": selection.mode == "simulated",
            "cohort": selection.cohort,
            "built_at": self.built_at,
            "design": self.dataset.definition.design,
            "systems": self.dataset.systems,
            "n": len(self.dataset.included),
            "withheld": self.is_withheld,
            "headline": self.headline,
            "cautions": self.cautions,
            **(self.results.as_json() if self.results else {"comparisons": []}),
            "grading": asdict(self.grading) if self.grading else None,
            "flow": asdict(self.flow),
            "flags": [asdict(flag) for flag in self.flags],
            "looks": [asdict(sighting) for sighting in self.disclosures.early],
            "exclusions_after_a_look": [asdict(change) for change in self.disclosures.changes],
            "responses": asdict(self.responses),
            "interviews": self.interviews,
            "methods": asdict(self.methods) if self.methods else None,
        }


def _times(n: int) -> str:
    return {1: "once", 2: "twice"}.get(n, f"{n} times")


def gather(selection: Selection, is_withheld: bool, progress: Progress = silent) -> Report:
    built_at = timezone.now()
    dataset = load(selection, progress)
    progress("Comparing the systems", 0, 0)
    results = compare_systems(dataset) if dataset.included and not is_withheld else None
    progress("Looking for anomalies", 0, 0)
    flow = describe_flow(dataset)
    is_graded = dataset.included and "grade" in dataset.entries
    grading = summarise_grading(selection.analysed) if is_graded else None
    return Report(
        dataset=dataset,
        built_at=built_at,
        is_withheld=is_withheld,
        results=results,
        flow=flow,
        flags=find_flags(dataset),
        disclosures=disclosures(selection),
        grading=grading,
        responses=gather_responses(dataset, by_system=not is_withheld),
        methods=write_methods(dataset, flow, grading, results) if dataset.included else None,
    )
