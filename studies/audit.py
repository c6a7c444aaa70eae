"""The record of changes, exports and deletions."""

from typing import Any

from studies.access import Visitor
from studies.models import AuditEntry, Run, Study


def record(
    study: Study, user: Visitor | None, action: str, *, run: Run | None = None, **detail: Any
) -> AuditEntry:
    """Note an action such as "study.open" or "run.exclude", in the transaction that does it.

    Pass `run` whenever `detail` says anything about a participant, so that erasure reaches it.
    """
    return AuditEntry.objects.create(
        study=study,
        study_slug=study.slug,
        actor=user.get_username() if user else "",
        action=action,
        participant=run.label if run else "",
        detail=detail,
    )
