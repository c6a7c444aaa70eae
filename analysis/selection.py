"""Which runs are analysed together: one kind of data, and one cohort. Nothing else is pooled."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import QuerySet

from jobs.errors import UserError
from studies.definition.schema import Definition
from studies.definition.standard import with_standard
from studies.models import Run, Study, Version
from studies.versions import cohort_definition

MODES = ("live", "pilot", "simulated")
MARKINGS = {
    "pilot": "Pilot data, kept apart from the study itself.",
    "simulated": "Simulated data: no real person took part, and nothing here is a finding.",
}


@dataclass(frozen=True)
class Selection:
    study: Study
    mode: str
    cohort: int
    """0 for a study that has no version yet."""

    @property
    def runs(self) -> QuerySet[Run]:
        return self.study.runs.filter(mode=self.mode, cohort=self.cohort)

    @property
    def analysed(self) -> QuerySet[Run]:
        return self.runs.filter(status=Run.Status.COMPLETED, surplus=False, excluded_at=None)

    @cached_property
    def version(self) -> Version | None:
        """The cohort's latest version, whose wording the report uses."""
        return self.study.history.filter(cohort=self.cohort).last()

    @cached_property
    def definition(self) -> Definition:
        return cohort_definition(self.version) if self.version else with_standard(self.study.draft)

    @property
    def is_recruiting(self) -> bool:
        """Whether what is seen now could still sway who else takes part."""
        return self.mode == "live" and self.study.state in (Study.State.OPEN, Study.State.PAUSED)

    @property
    def marking(self) -> str:
        """The warning that every page and file carries. Live data has none."""
        return MARKINGS.get(self.mode, "")

    @property
    def other_cohorts(self) -> list[int]:
        return [c for c in cohorts_with_runs(self.study, self.mode) if c != self.cohort]

    @property
    def query_string(self) -> str:
        return urlencode({"mode": self.mode, "cohort": self.cohort})

    def file_name(self, ending: str) -> str:
        return f"{self.study.slug}-{self.mode}-cohort-{self.cohort}-{ending}"


def select(study: Study, mode: str = "live", cohort: int | None = None) -> Selection:
    """The cohort defaults to the latest one that has runs of this kind."""
    if mode not in MODES:
        raise UserError(f"There is no “{mode}” data. Choose from: {', '.join(MODES)}.")

    known = sorted(set(study.history.values_list("cohort", flat=True))) or [0]
    if cohort is None:
        cohort = (cohorts_with_runs(study, mode) or known)[-1]
    elif cohort not in known:
        choices = f"Its cohorts are: {', '.join(map(str, known))}." if known[0] else "It has none."
        raise UserError(f"The study “{study.slug}” has no cohort {cohort}. {choices}")
    return Selection(study, mode, cohort)


def cohorts_with_runs(study: Study, mode: str) -> list[int]:
    runs = study.runs.filter(mode=mode).order_by("cohort")
    return list(runs.values_list("cohort", flat=True).distinct())


def with_runs(study: Study) -> list[Selection]:
    """Every selection that has any runs, live data first."""
    return [Selection(study, mode, c) for mode in MODES for c in cohorts_with_runs(study, mode)]
