"""A selection's participants with their measures: the source of the report and of every export."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from analysis.measures.catalogue import Entry, catalogue
from analysis.measures.log import SearchLog, read_logs
from analysis.measures.scores import Scorer
from analysis.records import Participant, read_participants
from analysis.selection import Selection
from jobs.progress import Progress, silent
from studies.definition.schema import Definition
from studies.grading.scores import run_scores
from studies.pinning import Pins, pins_of

SEARCHES_AT_ONCE = 20
MISSING, NOT_APPLICABLE = "missing", "not applicable"


class Observation(NamedTuple):
    """A row of the tidy table."""

    participant: str
    system: str
    task: str
    period: int
    measure: str
    value: float | None
    absence: str
    """Why there is no value: `MISSING` or `NOT_APPLICABLE`. Empty if there is one."""


@dataclass(frozen=True)
class Dataset:
    selection: Selection
    entries: dict[str, Entry]
    participants: list[Participant]
    pins: Pins
    logs: dict[int, SearchLog]
    """By step, for the searches that ended."""
    observations: dict[str, list[Observation]]
    """By participant."""

    @property
    def definition(self) -> Definition:
        return self.selection.definition

    @property
    def systems(self) -> list[str]:
        return [system.id for system in self.definition.systems]

    @property
    def included(self) -> list[Participant]:
        return [person for person in self.participants if person.run.is_included]

    def rows(self, participants: Iterable[Participant]) -> list[Observation]:
        return [row for person in participants for row in self.observations[person.label]]

    def tidy(self, participants: Iterable[Participant] | None = None) -> pd.DataFrame:
        """The tidy table; by default, of those whom the main analysis uses."""
        rows = self.rows(self.included if participants is None else participants)
        return pd.DataFrame(rows, columns=Observation._fields).astype({"value": float})


def load(selection: Selection, progress: Progress = silent) -> Dataset:
    entries = catalogue(selection.definition)
    participants = read_participants(selection)
    pins = pins_of(selection.version) if selection.version else {}
    if any(pin.topic_model is None for pin in pins.values()):
        del entries["topics_covered"]
    logs = _read_logs(participants, progress)

    observations = {}
    if participants:
        first_pin = pins[selection.definition.systems[0].id]
        grades = run_scores(selection.runs, selection.definition)
        scorer = Scorer(selection.definition, first_pin, logs, grades)
        observations = {person.label: _observe(person, scorer, entries) for person in participants}
    return Dataset(selection, entries, participants, pins, logs, observations)


def _read_logs(participants: list[Participant], progress: Progress) -> dict[int, SearchLog]:
    searches = (period.ended("search") for person in participants for period in person.periods)
    steps = [search.step for search in searches if search]
    logs: dict[int, SearchLog] = {}
    for done in range(0, len(steps), SEARCHES_AT_ONCE):
        progress("Reading the logs", done, len(steps))
        logs |= read_logs(steps[done : done + SEARCHES_AT_ONCE])
    return logs


def _observe(person: Participant, scorer: Scorer, entries: dict[str, Entry]) -> list[Observation]:
    rows = []
    for period in person.periods:
        values = scorer.measures(period)
        place = person.label, period.system, period.task, period.number
        for name, entry in entries.items():
            if not entry.applies(period.system, period.task):
                rows.append(Observation(*place, name, None, NOT_APPLICABLE))
            else:
                value = values.get(name)
                rows.append(Observation(*place, name, value, MISSING if value is None else ""))
    return rows
