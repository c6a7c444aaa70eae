"""A run's way through its steps. The server alone holds the current step and its deadline."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from studies import assignment
from studies.database import plain_sql
from studies.database.locks import locked_run
from studies.definition.schema import Step
from studies.designs import sequences
from studies.models import Answer, Event, Run, RunStep
from studies.models.event import milliseconds
from studies.runs import answers

Status = Run.Status


def begin(run: Run, now: datetime) -> None:
    """Lay out the steps that come before a place is given."""
    before = run.definition.steps.before
    RunStep.objects.bulk_create(
        _step(run, source + 1, source, spec) for source, spec in enumerate(before)
    )
    if not before:
        _take_place(run, now)


def current_step(run: Run, now: datetime) -> RunStep | None:
    """The step that the run is at, after ending one whose time is up. None once it is over."""
    step = step_at(run)
    if step and is_overdue(step, now):
        finish_step(run, step.position, now)
        return step_at(run)
    return step


def is_overdue(step: RunStep, now: datetime) -> bool:
    return step.deadline is not None and now >= step.deadline


def is_waiting(step: RunStep) -> bool:
    """Whether the step has yet to start, or to start again on time that was granted back."""
    return step.started_at is None or (step.seconds is not None and step.deadline is None)


def start_step(run: Run, position: int, now: datetime) -> RunStep | None:
    """Start the clock of the current step. Doing so again changes nothing."""
    with locked_run(run):
        step = step_at(run) if run.position == position else None
        if step and is_waiting(step):
            step.started_at = step.started_at or now
            if step.seconds is not None:
                step.deadline = now + timedelta(seconds=step.seconds)
            plain_sql.save(step, ["started_at", "deadline"])
            plain_sql.insert([Event(step=step, kind=Event.Kind.STEP_START, at=milliseconds(now))])
            mark_seen(run, now)
    return step


def finish_step(
    run: Run, position: int, now: datetime, given: Mapping[str, str] | None = None
) -> None:
    """End the step at `position` with the answers `given`, and move on.

    Without answers, or with answers that come too late, the drafts count. A step that has
    already ended stays as it is, so sending a form again is harmless.
    """
    with locked_run(run):
        step = step_at(run) if run.position == position else None
        if step is None or step.started_at is None:
            return
        if given is None and not is_overdue(step, now):
            return

        answers.store(step, given if given and not answers.is_late(step, now) else {})
        step.timed_out = is_overdue(step, now)
        step.ended_at = min(now, step.deadline or now)
        plain_sql.save(step, ["timed_out", "ended_at", "notes"])
        ending = Event(
            step=step,
            kind=Event.Kind.STEP_END,
            at=milliseconds(step.ended_at),
            text="timed_out" if step.timed_out else "submitted",
        )
        plain_sql.insert([ending])

        run.position += 1
        mark_seen(run, now, also=["position"])
        _move_on(run, step, now)


def try_again_for_place(run: Run, now: datetime) -> None:
    """For someone who was asked to come back."""
    with locked_run(run):
        if run.status == Status.FULL:
            _take_place(run, now)


def mark_seen(run: Run, now: datetime, also: list[str] | None = None) -> None:
    """Note that a locked run is in use, and save the fields in `also` with that."""
    fields = ["last_seen_at", *(also or [])]
    run.last_seen_at = now
    if run.status == Status.IDLE:
        run.status = Status.ACTIVE
        fields.append("status")
        assignment.reclaim(run)
    plain_sql.save(run, fields)


def planned_length(run: Run) -> int:
    """How many steps the run has, counting those that await its place."""
    return len(run.definition.steps.before) + len(_later_steps(run, run.sequence or 1))


def step_at(run: Run) -> RunStep | None:
    """The run's current step, even if its time is up."""
    return find_step(run, run.position) if run.is_under_way else None


def find_step(run: Run, position: int) -> RunStep | None:
    step = plain_sql.fetch(RunStep, run_id=run.pk, position=position)
    if step:
        step.run = run
    return step


def _move_on(run: Run, ended: RunStep, now: datetime) -> None:
    if run.status == Status.SCREENING and not _passes_screening(ended):
        _leave(run, Status.SCREENED_OUT, now)
    elif not plain_sql.column(RunStep, "id", run_id=run.pk, position=run.position):
        if run.status == Status.SCREENING:
            _take_place(run, now)
        else:
            _leave(run, Status.COMPLETED, now)


def _passes_screening(step: RunStep) -> bool:
    rules = [r for r in step.run.definition.screening if r.questionnaire == step.questionnaire]
    given: dict[str, Answer] = {a.item: a for a in step.answers.all()} if rules else {}
    return all(rule.admits(given[rule.item].number, given[rule.item].text) for rule in rules)


def _take_place(run: Run, now: datetime) -> None:
    if run.mode != Run.Mode.PREVIEW and not assignment.assign(run, now):
        if run.status != Status.FULL:
            _leave(run, Status.FULL, now)
        return

    assert run.sequence is not None
    first = len(run.definition.steps.before) + 1
    RunStep.objects.bulk_create(
        _step(run, position, source, spec, **period)
        for position, (source, spec, period) in enumerate(_later_steps(run, run.sequence), first)
    )
    run.status, run.finished_at = Status.ACTIVE, None
    run.save(update_fields=["status", "finished_at"])


def _later_steps(run: Run, sequence: int) -> list[tuple[int, Step, dict[str, Any]]]:
    procedure = run.definition.steps
    each = list(enumerate(procedure.each, len(procedure.before)))
    after = enumerate(procedure.after, len(procedure.before) + len(each))

    steps: list[tuple[int, Step, dict[str, Any]]] = []
    met = set()
    for period, (system, task) in enumerate(sequences(run.definition)[sequence - 1].periods, 1):
        steps += [
            (source, spec, {"period": period, "system": system, "task": task})
            for source, spec in each
            if system not in met or spec.kind not in ("explanation", "practice")
        ]
        met.add(system)
    return steps + [(source, spec, {}) for source, spec in after]


def _step(run: Run, position: int, source: int, spec: Step, **period: Any) -> RunStep:
    return RunStep(
        run=run,
        position=position,
        source=source,
        kind=spec.kind,
        questionnaire=spec.questionnaire or "",
        seconds=spec.minutes * 60 if spec.minutes else None,
        **period,
    )


def _leave(run: Run, status: Run.Status, now: datetime) -> None:
    run.status, run.finished_at = status, now
    run.save(update_fields=["status", "finished_at"])
