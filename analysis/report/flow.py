"""How many people got how far, and where the others left."""

from collections import Counter
from dataclasses import dataclass

from analysis.dataset import Dataset
from studies.designs import sequences
from studies.models import Run

Status = Run.Status

BEFORE_A_PLACE = {
    Status.SCREENED_OUT: "screened out",
    Status.FULL: "found no free place",
    Status.SCREENING: "still at the opening steps",
    Status.IDLE: "left at the opening steps",
    Status.WITHDRAWN: "withdrew",
}
AFTER_A_PLACE = {
    Status.ACTIVE: "still under way",
    Status.IDLE: "dropped out",
    Status.WITHDRAWN: "withdrew, and their data was erased",
}


@dataclass(frozen=True)
class Stage:
    name: str
    n: int
    left: dict[str, int]
    """Those who did not reach the next stage, by reason."""


@dataclass(frozen=True)
class SequenceCount:
    number: int
    order: str
    assigned: int
    completed: int
    analysed: int


@dataclass(frozen=True)
class DropOut:
    system: str
    period: int
    began: int
    dropped: int


@dataclass(frozen=True)
class LeftOut:
    participant: str
    status: str
    is_excluded: bool
    reason: str


@dataclass(frozen=True)
class Flow:
    stages: list[Stage]
    sequences: list[SequenceCount]
    drop_outs: list[DropOut]
    left_out: list[LeftOut]


def describe_flow(dataset: Dataset) -> Flow:
    runs = [person.run for person in dataset.participants]
    return Flow(
        _stages(runs),
        _sequences(dataset, runs) if runs else [],
        _drop_outs(dataset) if runs else [],
        [_left_out(run) for run in runs if run.excluded_at or run.surplus],
    )


def _stages(runs: list[Run]) -> list[Stage]:
    consented = [run for run in runs if run.status != Status.NO_CONSENT]
    placed = [run for run in consented if run.sequence]
    completed = [run for run in placed if run.status == Status.COMPLETED]
    unplaced = [BEFORE_A_PLACE[Status(run.status)] for run in consented if not run.sequence]
    unfinished = [AFTER_A_PLACE[Status(r.status)] for r in placed if r.status != Status.COMPLETED]
    unused = ["excluded" if r.excluded_at else "surplus" for r in completed if not r.is_included]
    return [
        _stage("Asked for consent", runs, ["declined"] * (len(runs) - len(consented))),
        _stage("Consented", consented, unplaced),
        _stage("Given a sequence", placed, unfinished),
        _stage("Completed", completed, unused),
        _stage("Analysed", [run for run in completed if run.is_included], []),
    ]


def _stage(name: str, runs: list[Run], reasons: list[str]) -> Stage:
    return Stage(name, len(runs), dict(Counter(reasons).most_common()))


def _sequences(dataset: Dataset, runs: list[Run]) -> list[SequenceCount]:
    assigned = Counter(run.sequence for run in runs)
    completed = Counter(run.sequence for run in runs if run.status == Status.COMPLETED)
    analysed = Counter(run.sequence for run in runs if run.is_included)
    return [
        SequenceCount(s.number, str(s), assigned[s.number], completed[s.number], analysed[s.number])
        for s in sequences(dataset.definition)
    ]


def _drop_outs(dataset: Dataset) -> list[DropOut]:
    began: Counter[tuple[str, int]] = Counter()
    dropped: Counter[tuple[str, int | None]] = Counter()
    for person in dataset.participants:
        began.update((period.system, period.number) for period in person.periods)
        if person.run.status == Status.IDLE and person.records:
            last = person.records[-1].step
            dropped[last.system, last.period] += 1

    return [
        DropOut(system, period, began[system, period], dropped[system, period])
        for system in dataset.systems
        for period in range(1, len(dataset.definition.tasks) + 1)
    ]


def _left_out(run: Run) -> LeftOut:
    is_excluded = run.excluded_at is not None
    reason = run.exclusion_reason if is_excluded else "Came back after their place was refilled."
    return LeftOut(run.label, run.status, is_excluded, reason)
