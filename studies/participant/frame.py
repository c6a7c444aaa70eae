"""What surrounds every page of a run: progress, the withdrawal code, and the script's settings."""

from hashlib import sha256
from textwrap import wrap
from typing import Any

from django.urls import reverse
from django.utils import timezone

from studies.models import Run, RunStep
from studies.models.event import milliseconds
from studies.runs import flow
from studies.systems import neutral_name


def storage_scope(run: Run) -> str:
    """Names what the browser keeps for this run, apart from any other's. It outlasts erasure."""
    return sha256(run.key.encode()).hexdigest()[:16]


def ending_settings(run: Run, *, is_over: bool) -> dict[str, Any]:
    """For ending.js, which clears the browser of the run: at once, or on "Next participant"."""
    settings = {"scope": storage_scope(run), "isOver": is_over}
    if run.status != Run.Status.WITHDRAWN:
        settings["syncUrl"] = reverse("run-sync", args=[run.pk])
    return settings


def clock_state(run: Run, step: RunStep | None) -> dict[str, Any]:
    """Where the run is, for a page to compare with what it shows."""
    now = timezone.now()
    return {
        "now": milliseconds(now),
        "position": run.position if run.is_under_way else None,
        "waiting": step is None or flow.is_waiting(step),
        "deadline": milliseconds(step.deadline) if step and step.deadline else None,
    }


def run_context(run: Run, step: RunStep | None = None) -> dict[str, Any]:
    context: dict[str, Any] = {
        "run": run,
        "mode": run.mode,
        "definition": run.definition,
        "withdrawal_code": "-".join(wrap(run.withdrawal_code, 4)),
        "script": {
            "scope": storage_scope(run),
            "runUrl": reverse("run", args=[run.pk]),
            "syncUrl": reverse("run-sync", args=[run.pk]),
            "step": clock_state(run, step) if step else None,
        },
    }
    if step:
        context |= {"step": step, "spec": step.spec, "length": flow.planned_length(run)}
    if step and step.period:
        context |= {
            "task": run.definition.task(step.task),
            "system_name": neutral_name(step.period, run.definition.design),
        }
    return context
