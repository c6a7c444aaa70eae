"""The report's statistics and plots, for a file of results."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.planning.datafile import DataFile
from analysis.stats.analyse import analyse
from analysis.stats.results import PRIMARY, Analysis, Measure
from jobs.progress import Progress, silent

MAX_DIAGNOSED = 20

DESIGN_WORDS = {
    "within": "Paired: a participant id that appears with several systems is one person.",
    "between": "Unpaired: each system has its own participants.",
}


@dataclass(frozen=True)
class FileComparison:
    analysis: Analysis
    notes: list[str]

    @property
    def design_in_words(self) -> str:
        return DESIGN_WORDS[self.analysis.design]


def compare_file(
    data: DataFile, primary: Sequence[str] = (), unpaired: bool = False, progress: Progress = silent
) -> FileComparison:
    """Every measure is primary unless some are named; the rest then form one exploratory family."""
    chosen = {data.find_measure(name) for name in primary} or set(data.measures)
    measures = [
        Measure(name, family=PRIMARY if name in chosen else "exploratory") for name in data.measures
    ]
    diagnose = len(chosen) <= MAX_DIAGNOSED
    analysis = analyse(
        data.table,
        measures,
        data.systems,
        data.design,
        unpaired=unpaired,
        diagnostics=diagnose,
        progress=progress,
    )

    notes = list(data.notes)
    if not diagnose:
        notes.append(
            f"The checks and the linear model run for at most {MAX_DIAGNOSED} primary measures. "
            "Name the primary ones to get them."
        )
    return FileComparison(analysis, notes)
