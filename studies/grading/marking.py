"""Every change that grading makes. Each is committed before the page that confirms it is sent."""

from typing import Any

from django.db import transaction
from django.http import Http404

from studies import audit
from studies.access import GRADERS, OWNERS, Visitor, require
from studies.models import Answer, Mark, Review, Role


@transaction.atomic
def give_mark(user: Visitor, answer_id: int, value: int) -> None:
    answer = _locked(user, answer_id, GRADERS)
    Mark.objects.update_or_create(
        answer=answer,
        grader_id=user.pk,
        defaults={"value": value},
        create_defaults={"value": value, "first": value},
    )


@transaction.atomic
def report_giveaway(user: Visitor, answer_id: int) -> None:
    answer = _locked(user, answer_id, GRADERS)
    Review.objects.update_or_create(answer=answer, defaults={"reported": True})


@transaction.atomic
def redact(user: Visitor, answer_id: int, text: str) -> None:
    """Give graders `text` in place of the answer. Its own text, or none, ends the redaction."""
    answer = _locked(user, answer_id, OWNERS)
    redacted = "" if text.split() == answer.text.split() else text
    _decide(user, answer, "answer.redact", redacted_text=redacted, reported=False)


@transaction.atomic
def settle(user: Visitor, answer_id: int, value: int | None) -> None:
    """Let one mark stand for the answer. None lets the graders' marks count again."""
    _decide(user, _locked(user, answer_id, OWNERS), "answer.settle", settled=value)


def _locked(user: Visitor, answer_id: int, roles: tuple[Role, ...]) -> Answer:
    answer = Answer.objects.select_for_update().filter(pk=answer_id).first()
    if answer is None:  # Its participant has just withdrawn.
        raise Http404
    require(user, answer.step.run.study, roles)
    return answer


def _decide(user: Visitor, answer: Answer, action: str, **fields: Any) -> None:
    Review.objects.update_or_create(answer=answer, defaults=fields)
    # The entry names no participant: an owner who grades could otherwise look up whose it was.
    audit.record(answer.step.run.study, user, action)
