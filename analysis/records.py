"""What participants left behind, read in a few queries however many they are."""

from dataclasses import dataclass, field
from typing import NamedTuple

from analysis.selection import Selection
from studies.definition.schema import Definition
from studies.designs import Sequence, sequences
from studies.models import Answer, Run, RunStep, SavedPaper


class Reply(NamedTuple):
    number: float | None
    text: str
    late: bool


@dataclass(frozen=True)
class StepRecord:
    step: RunStep
    replies: dict[str, Reply] = field(default_factory=dict)
    saved: list[str] = field(default_factory=list)

    @property
    def numbers(self) -> dict[str, float | None]:
        return {item: reply.number for item, reply in self.replies.items()}

    @property
    def seconds(self) -> float | None:
        """How long it took. None until it has ended."""
        started, ended = self.step.started_at, self.step.ended_at
        return (ended - started).total_seconds() if started and ended else None


@dataclass(frozen=True)
class Period:
    number: int
    system: str
    task: str
    records: list[StepRecord]

    def ended(self, kind: str, questionnaire: str = "") -> StepRecord | None:
        """The step of this kind, if the participant got to its end."""
        for record in self.records:
            step = record.step
            if (step.kind, step.questionnaire) == (kind, questionnaire) and step.ended_at:
                return record
        return None


@dataclass(frozen=True)
class Participant:
    run: Run
    version: int | None
    definition: Definition
    """In the wording that this participant saw."""
    records: list[StepRecord]
    """The steps that they reached."""

    @property
    def label(self) -> str:
        return self.run.label

    @property
    def sequence(self) -> Sequence | None:
        return sequences(self.definition)[self.run.sequence - 1] if self.run.sequence else None

    @property
    def periods(self) -> list[Period]:
        periods: dict[int, Period] = {}
        for record in self.records:
            step = record.step
            if step.period and step.period not in periods:
                periods[step.period] = Period(step.period, step.system, step.task, [])
            if step.period:
                periods[step.period].records.append(record)
        return list(periods.values())


def read_participants(selection: Selection) -> list[Participant]:
    """People go on taking part meanwhile, so each query ignores what the one before did not see."""
    runs = list(selection.runs.defer("consent_text"))
    history = selection.study.history.filter(cohort=selection.cohort)
    versions = {version.pk: (version.number, version.definition) for version in history}
    participants = {run.pk: Participant(run, *versions[run.version_id], []) for run in runs}

    records = {}
    for step in RunStep.objects.filter(run__in=selection.runs):
        person = participants.get(step.run_id)
        if person and (step.position <= person.run.position or step.ended_at):
            records[step.pk] = StepRecord(step)
            person.records.append(records[step.pk])

    answers = Answer.objects.filter(step__run__in=selection.runs).order_by("pk")
    for step_id, item, *reply in answers.values_list("step", "item", "number", "text", "late"):
        if step_id in records:
            records[step_id].replies[item] = Reply._make(reply)
    saved = SavedPaper.objects.filter(step__run__in=selection.runs)
    for step_id, paper in saved.values_list("step", "paper"):
        if step_id in records:
            records[step_id].saved.append(paper)
    return list(participants.values())
