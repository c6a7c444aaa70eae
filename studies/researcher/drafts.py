"""Editing and releasing a draft, so that nobody acts on a state that they have not seen."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from jobs.errors import UserError
from studies import audit, lifecycle
from studies.access import OWNERS, Visitor, require
from studies.database.locks import locked_study
from studies.definition import yaml_file
from studies.definition.cohort import substance
from studies.definition.schema import Definition
from studies.definition.standard import with_standard
from studies.models import Study, Version
from studies.pinning import Pins, pins_of, sources
from studies.researcher.builder.inputs import Data
from studies.researcher.builder.sections import Section
from studies.researcher.changes import Change, changes, pin_changes
from studies.versions import Plan, freezing, plan


class EditConflictError(Exception):
    """Someone else changed the same part. `changes` is what saving regardless would do."""

    def __init__(self, changes: list[Change]) -> None:
        self.changes = changes


def digest(seen: Any) -> str:
    """Stands for what a page showed. Its form sends it back as `basis`."""
    return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()


def save_section(study: Study, user: Visitor, section: Section, edited: Data, basis: str) -> None:
    """Replace one part of the draft. Others' edits to other parts are kept."""
    with locked_study(study):
        whole = study.draft.as_data()
        definition = yaml_file.from_data(section.merge(whole, edited))
        if definition != study.draft and digest(section.extract(whole)) != basis:
            raise EditConflictError(changes(study.draft, definition))
        lifecycle.save_draft(study, user, definition)


def save_yaml(study: Study, user: Visitor, text: str, basis: str) -> None:
    definition = yaml_file.parse(text, complete=False)
    with locked_study(study):
        current = lifecycle.draft_as_yaml(study)
        if text != current and digest(current) != basis:
            comments = [Change(("comments or layout",), current, text)]
            raise EditConflictError(changes(study.draft, definition) or comments)
        lifecycle.save_draft(study, user, definition, yaml=text)


def remove_questionnaire(study: Study, user: Visitor, questionnaire_id: str) -> None:
    with locked_study(study):
        kept = tuple(own for own in study.draft.questionnaires if own.id != questionnaire_id)
        lifecycle.save_draft(study, user, study.draft.model_copy(update={"questionnaires": kept}))


def copy_study(study: Study, user: Visitor, slug: str) -> Study:
    """A new study with the same draft, and none of the participants, members or versions."""
    require(user, study, OWNERS)
    copy = lifecycle.create_study(yaml_file.from_data(study.draft.as_data() | {"slug": slug}), user)
    audit.record(study, user, "study.copy", to=copy.slug)
    return copy


@dataclass(frozen=True)
class Review:
    """What releasing the draft would change for participants."""

    plan: Plan
    changes: list[Change]
    cohort_causes: list[str]
    basis: str


def review(study: Study) -> Review:
    planned, live = plan(study), study.live_version
    basis = digest([study.draft_json, sources(planned.pins), study.live_version_id])
    if live is None or planned.problems:
        return Review(planned, [], [], basis)

    draft = with_standard(study.draft)
    differences = changes(live.definition, draft) + pin_changes(pins_of(live), planned.pins)
    return Review(planned, differences, _cohort_causes(live, draft, planned.pins), basis)


def _cohort_causes(live: Version, draft: Definition, pins: Pins) -> list[str]:
    before = substance(live.definition, sources(pins_of(live)))
    causes = [key for key, value in substance(draft, sources(pins)).items() if value != before[key]]
    return ["primary measures" if cause == "primary" else cause for cause in causes]


def release(study: Study, user: Visitor, basis: str, *, new_cohort: bool | None) -> Version:
    """Open the draft that was reviewed. `new_cohort` asks for one, or confirms that one starts."""
    with freezing(study):
        current = review(study)
        if current.plan.same_as and current.plan.same_as == study.live_version:
            new_cohort = None  # A second click must not start yet another.
        else:
            if current.basis != basis:
                raise UserError("The study changed while you were reading. Check it once more.")
            if current.plan.starts_cohort and not new_cohort:
                raise UserError("Tick the box to confirm that participants go to another cohort.")
        return lifecycle.open_study(study, user, new_cohort=new_cohort)
