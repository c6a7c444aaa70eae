"""Which runs a page is about. Live, pilot and simulated runs never mix, and nor do cohorts."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from studies.models import Run, Study, Version

MODES = (Run.Mode.LIVE, Run.Mode.PILOT, Run.Mode.SIMULATED)


@dataclass(frozen=True)
class Scope:
    mode: str
    version: Version
    """The version that participants get now or, in an earlier cohort, its last."""

    @property
    def runs(self) -> QuerySet[Run]:
        study, cohort = self.version.study_id, self.version.cohort
        return Run.objects.filter(study=study, mode=self.mode, cohort=cohort)

    @property
    def query(self) -> str:
        return f"mode={self.mode}&cohort={self.version.cohort}"

    @property
    def is_live(self) -> bool:
        return self.mode == Run.Mode.LIVE


def scopes_of(study: Study) -> list[Scope]:
    """Live before pilot before simulated, and in each the current cohort first."""
    used = set(study.runs.order_by().values_list("mode", "version").distinct())
    current = {Run.Mode.LIVE: study.live_version_id, Run.Mode.PILOT: study.pilot_version_id}
    versions = list(study.history.reverse())

    scopes: dict[tuple[str, int], Scope] = {}
    for mode in MODES:
        running = [version for version in versions if version.pk == current.get(mode)]
        for version in running + [version for version in versions if (mode, version.pk) in used]:
            scopes.setdefault((mode, version.cohort), Scope(mode, version))
    return list(scopes.values())


def chosen_scope(scopes: list[Scope], params: Mapping[str, object]) -> Scope | None:
    in_mode = [scope for scope in scopes if scope.mode == params.get("mode")] or scopes
    in_cohort = [scope for scope in in_mode if str(scope.version.cohort) == params.get("cohort")]
    return next(iter(in_cohort or in_mode), None)


def scope_context(study: Study, params: Mapping[str, object]) -> tuple[Scope | None, dict]:
    """The chosen scope, and the context with which a page draws its frame and `_scopes.html`."""
    scopes = scopes_of(study)
    scope = chosen_scope(scopes, params)
    has_cohorts = len({each.version.cohort for each in scopes}) > 1
    return scope, {"study": study, "scope": scope, "scopes": scopes, "has_cohorts": has_cohorts}
