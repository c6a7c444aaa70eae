"""The ways out of a study: what each tells the participant, and its completion code."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from studies.definition.schema import Definition
from studies.models import Study
from studies.runs.enrolment import CODE_ALPHABET

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


@dataclass(frozen=True)
class Outcome:
    title: "StrPromise"
    text: "StrPromise"


OUTCOMES = {
    "completed": Outcome(
        _("You have finished"), _("Thank you for taking part. All your answers are saved.")
    ),
    "screened_out": Outcome(
        _("This study is not a match for you"),
        _("Your answers show that you are not in the group that we are studying. Thank you."),
    ),
    "no_consent": Outcome(
        _("You have chosen not to take part"),
        _("We have recorded nothing about you. Thank you for considering it."),
    ),
    "full": Outcome(
        _("All places are taken just now"),
        _("A place opens when someone leaves, so please come back later."),
    ),
    "withdrawn": Outcome(
        _("You have withdrawn"),
        _(
            "Your answers, drafts, notes, activity and any grades are erased. We keep only the "
            "order of tasks that you were given, that you withdrew, and a one-way code of your "
            "recruitment id. Backups and exports made before now are not changed."
        ),
    ),
}


def completion_code(study: Study, definition: Definition, outcome: str) -> str:
    """The definition's code or, where it has none, one that stays the same for this study."""
    if code := getattr(definition.recruitment.codes, outcome):
        return code
    digest = hashlib.sha256(f"{study.salt}:{outcome}".encode()).digest()
    return "".join(CODE_ALPHABET[byte % len(CODE_ALPHABET)] for byte in digest[:8])
