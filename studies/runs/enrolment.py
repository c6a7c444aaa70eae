"""How a run begins: with consent, before which nothing about a person is stored."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Max
from django.utils.crypto import salted_hmac

from jobs.errors import UserError
from studies.access import ANALYSTS, Visitor, require
from studies.database.locks import locked_run, locked_study
from studies.designs import sequences
from studies.models import Run, Study, Version
from studies.models.study import new_key
from studies.runs import flow
from studies.versions import freeze, freezing

PREVIEWS_KEPT = 20

# No two of these are easily mistaken for each other. Sixteen of them are 78 bits.
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE_LENGTH = 16


@dataclass(frozen=True)
class Arrival:
    """How someone came to a study, and who they are if their link says so."""

    channel: str = "link"
    recruitment_id: str = ""
    recruitment_hash: str = ""
    detail: dict[str, str] = field(default_factory=dict)


def hash_recruitment_id(study: Study, channel: str, recruitment_id: str) -> str:
    """Recognises a person who returns, even once their id has been erased."""
    value = f"{channel}:{recruitment_id.strip().casefold()}"
    return salted_hmac(study.salt, value, algorithm="sha256").hexdigest()


def run_of(study: Study, mode: str, arrival: Arrival) -> Run | None:
    if not arrival.recruitment_hash:
        return None
    return study.runs.filter(mode=mode, recruitment_hash=arrival.recruitment_hash).first()


def consent(
    version: Version,
    mode: str,
    arrival: Arrival,
    now: datetime,
    *,
    agreed: Collection[str] = (),
    key: str = "",
) -> Run:
    """Start a run; `agreed` are the ids of the optional items that were ticked.

    The same person, or the same `key` (a second click on the form), gets the same run again.
    """
    study, key = version.study, key or new_key()
    with locked_study(study):
        earlier = run_of(study, mode, arrival) or study.runs.filter(mode=mode, key=key).first()
        if earlier:
            return earlier

        run = _create(
            version,
            mode,
            key=key,
            channel=arrival.channel,
            recruitment_id=arrival.recruitment_id,
            recruitment_hash=arrival.recruitment_hash,
            recruitment_detail=arrival.detail,
        )
        _accept_terms(run, agreed, now)
    return run


def _accept_terms(run: Run, agreed: Collection[str], now: datetime) -> None:
    terms = run.definition.consent
    run.consent_text = "\n\n".join([terms.text, *(f"- {o.text}" for o in terms.options)])
    run.consent_options = {option.id: option.id in agreed for option in terms.options}
    run.consented_at = run.last_seen_at = now
    run.withdrawal_code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(_CODE_LENGTH))
    run.save()
    flow.begin(run, now)


def decline(version: Version, mode: str, *, channel: str = "", key: str = "") -> Run:
    """Count a refusal. The row holds no id and no time."""
    study, key = version.study, key or new_key()
    with locked_study(study):
        earlier = study.runs.filter(mode=mode, key=key).first()
        status = Run.Status.NO_CONSENT
        return earlier or _create(version, mode, key=key, channel=channel, status=status)


def start_preview(study: Study, user: Visitor | None, sequence: int) -> Run:
    """A run through one sequence of the draft, which takes no place. Its consent is yet to come."""
    require(user, study, ANALYSTS)
    with freezing(study):
        version = freeze(study, for_preview=True)
        count = len(sequences(version.definition))
        if not 1 <= sequence <= count:
            raise UserError(f"There is no such sequence: this study's are 1 to {count}.")

        run = _create(version, Run.Mode.PREVIEW, sequence=sequence)
        study.runs.filter(mode=Run.Mode.PREVIEW, number__lte=run.number - PREVIEWS_KEPT).delete()
        study.versions.filter(number=None, runs=None).delete()
    return run


def consent_to_preview(run: Run, agreed: Collection[str], now: datetime) -> None:
    with locked_run(run):
        if not run.steps.exists():
            _accept_terms(run, agreed, now)


def _create(version: Version, mode: str, **fields: Any) -> Run:
    runs = version.study.runs
    number = (runs.filter(mode=mode).aggregate(highest=Max("number"))["highest"] or 0) + 1
    return runs.create(version=version, cohort=version.cohort, mode=mode, number=number, **fields)
