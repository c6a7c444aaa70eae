"""A study's life: each change checks the user's role, acts, and leaves an audit entry.

`user` is None for the operator at the command line.
"""

from typing import cast

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from jobs.errors import UserError
from studies import audit
from studies.access import OWNERS, Visitor, may_choose_collection, require
from studies.database.locks import locked_study
from studies.definition import yaml_file
from studies.definition.base import DefinitionError, Problem
from studies.definition.schema import Definition
from studies.models import Role, Study, Version
from studies.models.study import as_json, new_key
from studies.versions import freeze, freezing, plan


class RewrittenError(UserError):
    def __init__(self, task: str) -> None:
        super().__init__(
            f"The task “{task}” is largely rewritten. Say whether newcomers start a new cohort."
        )


def create_study(definition: Definition, user: Visitor | None, *, yaml: str = "") -> Study:
    """A draft, owned by `user`. `yaml` is the file that it came from, if any."""
    try:
        with transaction.atomic():
            study = Study.objects.create(
                slug=definition.slug,
                title=definition.title,
                draft_json=as_json(definition),
                draft_yaml=yaml,
            )
            if user:
                study.memberships.create(user=cast(User, user), role=Role.OWNER)
            audit.record(study, user, "study.create")
    except IntegrityError:
        message = f"there is already a study “{definition.slug}”; choose another slug"
        raise DefinitionError([Problem(("slug",), message)]) from None
    return study


def add_owner(study: Study, owner: User) -> None:
    """For the operator. In the pages, people join a study by invitation."""
    with locked_study(study):
        study.memberships.update_or_create(user=owner, defaults={"role": Role.OWNER})
        audit.record(study, None, "member.add", member=owner.get_username(), role=Role.OWNER)


def save_draft(
    study: Study, user: Visitor | None, definition: Definition, *, yaml: str = ""
) -> None:
    """Replace the draft, which may be incomplete. Participants get it only once it is opened."""
    require(user, study, OWNERS)
    if definition.slug != study.slug:
        message = f"must stay “{study.slug}”; copy the study to give it another"
        raise DefinitionError([Problem(("slug",), message)])

    with locked_study(study):
        if definition.collection != study.draft.collection and not may_choose_collection(user):
            message = f"must stay “{study.draft.collection}”; only a researcher can choose another"
            raise DefinitionError([Problem(("collection",), message)])

        changed = [name for name, value in definition if value != getattr(study.draft, name)]
        if changed or yaml:
            study.title, study.draft_json = definition.title, as_json(definition)
            study.draft_yaml = yaml
            study.save(update_fields=["title", "draft_json", "draft_yaml"])
        if changed:
            audit.record(study, user, "study.edit", changed=changed)


def draft_as_yaml(study: Study) -> str:
    """The file as it was loaded, comments and all, unless it has been edited in forms since."""
    return study.draft_yaml or yaml_file.dump(study.draft)


def open_study(study: Study, user: Visitor | None, *, new_cohort: bool | None = None) -> Version:
    """Admit live participants to the draft as it stands. Runs under way keep their version.

    `new_cohort` starts one even for a change of wording. A rewritten task needs a yes or a no.
    """
    require(user, study, OWNERS)
    with freezing(study):
        if new_cohort is None and (rewritten := plan(study).rewritten):
            raise RewrittenError(rewritten[0])
        version = freeze(study, new_cohort=bool(new_cohort))
        if (study.state, study.live_version) != (Study.State.OPEN, version):
            version.opened_at = version.opened_at or timezone.now()
            version.save(update_fields=["opened_at"])
            study.state, study.live_version = Study.State.OPEN, version
            study.save(update_fields=["state", "live_version"])
            audit.record(study, user, "study.open", version=version.number, cohort=version.cohort)
    return version


def pause_study(study: Study, user: Visitor | None) -> None:
    """Ask newcomers to come back later. Those who have consented go on."""
    _change_state(study, user, Study.State.PAUSED, "study.pause")


def resume_study(study: Study, user: Visitor | None) -> None:
    """Admit people to the live version again, whatever the draft now says."""
    _change_state(study, user, Study.State.OPEN, "study.resume")


def close_study(study: Study, user: Visitor | None) -> None:
    """Give out no more places. Those who hold one may finish."""
    _change_state(study, user, Study.State.CLOSED, "study.close")


def _change_state(study: Study, user: Visitor | None, state: Study.State, action: str) -> None:
    require(user, study, OWNERS)
    with locked_study(study):
        if study.live_version is None:
            raise UserError("This study has not been opened yet.")
        if study.state != state:
            study.state = state
            study.save(update_fields=["state"])
            audit.record(study, user, action)


def start_pilot(study: Study, user: Visitor | None) -> Version:
    """Let people with the pilot link take the draft as it stands, apart from live data."""
    require(user, study, OWNERS)
    with freezing(study):
        version = freeze(study)
        if study.pilot_version != version:
            study.pilot_version = version
            study.save(update_fields=["pilot_version"])
            audit.record(study, user, "pilot.start", version=version.number)
    return version


def stop_pilot(study: Study, user: Visitor | None) -> None:
    """End the pilot. Its link admits nobody again, even to a later pilot."""
    require(user, study, OWNERS)
    with locked_study(study):
        if study.pilot_version:
            study.pilot_version, study.pilot_key = None, new_key()
            study.save(update_fields=["pilot_version", "pilot_key"])
            audit.record(study, user, "pilot.stop")


def find_study(slug: str) -> Study:
    """For commands. Pages use `access.study_for`."""
    if study := Study.objects.filter(slug=slug.lower()).first():
        return study
    if slugs := ", ".join(Study.objects.values_list("slug", flat=True)):
        raise UserError(f"There is no study “{slug}”. The studies are: {slugs}.")
    raise UserError(f"There is no study “{slug}”. Load one with: berrypick study load FILE")
