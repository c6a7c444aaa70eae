"""What an analysis is asked, and what it answers. Whatever is undefined is None, never NaN."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

ALPHA = 0.05
PRIMARY = "primary"

Design = Literal["within", "between"]

TEST_NAMES = {
    "crossover": "Wilcoxon rank-sum test on period differences (Koch)",
    "signed-rank": "Wilcoxon signed-rank test (Pratt)",
    "rank-sum": "Wilcoxon rank-sum test",
    "pooled": "Wilcoxon rank-sum test that ignores the tasks",
    "unpaired": "Wilcoxon rank-sum test that ignores the pairing, for replication only",
    "adjusted-ranks": "t test on ranks, adjusted for period and task",
    "friedman": "Friedman test",
    "adjusted-friedman": "Friedman test in its F form, adjusted for the design",
    "kruskal-wallis": "Kruskal-Wallis test",
}


@dataclass(frozen=True)
class Measure:
    name: str
    """As in the tidy table's `measure` column."""
    label: str = ""
    family: str = PRIMARY
    """Holm's correction runs within a family. Any family but `PRIMARY` is exploratory."""
    higher_is_better: bool | None = None

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def is_primary(self) -> bool:
        return self.family == PRIMARY


@dataclass(frozen=True)
class Summary:
    """One system's values among the participants compared."""

    system: str
    n: int
    median: float | None
    mean: float | None
    sd: float | None
    values: tuple[float, ...] = field(repr=False)
    """Within subjects, two summaries list the same participants in the same order."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    test: str
    """A key of `TEST_NAMES`."""
    n: int
    statistic: float | None = None
    p: float | None = None
    exact: bool = False

    @property
    def test_name(self) -> str:
        kind = "" if self.p is None else ", exact" if self.exact else ", approximate"
        return TEST_NAMES[self.test] + kind


@dataclass(frozen=True, kw_only=True)
class Effect(Outcome):
    """A test with its effect sizes, which are the first system minus the second."""

    rank_biserial: float | None = None
    shift: float | None = None
    ci: tuple[float, float] | None = None
    ci_level: float | None = None


@dataclass(frozen=True, kw_only=True)
class Comparison(Effect):
    measure: Measure
    systems: tuple[str, str]
    paired: bool
    summaries: tuple[Summary, Summary]
    n_dropped: int = 0
    """Participants with a value for only one of the two systems."""
    n_zero: int | None = None
    p_holm: float | None = None
    p_bh: float | None = None
    beside: tuple[Effect, ...] = ()
    """The familiar tests that ignore part of the design. They decide nothing."""
    notes: tuple[str, ...] = ()

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm <= ALPHA

    @property
    def higher(self) -> str | None:
        """The system that the ranks favour, whether significantly or not."""
        return self.systems[self.rank_biserial < 0] if self.rank_biserial else None


@dataclass(frozen=True, kw_only=True)
class Omnibus(Outcome):
    """Whether any of three or more systems differ."""

    measure: Measure
    systems: tuple[str, ...]
    df: tuple[int, ...] = ()
    kendall_w: float | None = None
    p_holm: float | None = None
    p_bh: float | None = None


@dataclass(frozen=True, kw_only=True)
class Check(Effect):
    """Whether the order, the task or the previous system affected a primary measure."""

    measure: Measure
    kind: Literal["order", "task", "carry-over"]
    contrast: str = ""
    """What the shift is, in words; empty when the check has none."""

    @property
    def flagged(self) -> bool:
        return self.p is not None and self.p <= ALPHA


@dataclass(frozen=True)
class ModelContrast:
    systems: tuple[str, str]
    estimate: float
    ci: tuple[float, float]
    p: float


@dataclass(frozen=True)
class CrossCheck:
    """A linear model of the raw values. With a `problem`, there are no contrasts."""

    measure: Measure
    model: str
    contrasts: tuple[ModelContrast, ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class Analysis:
    design: Design
    systems: tuple[str, ...]
    n: int
    comparisons: tuple[Comparison, ...]
    omnibus: tuple[Omnibus, ...] = ()
    checks: tuple[Check, ...] = ()
    cross_checks: tuple[CrossCheck, ...] = ()

    @property
    def primary(self) -> tuple[Comparison, ...]:
        return self.families.get(PRIMARY, ())

    @property
    def families(self) -> dict[str, tuple[Comparison, ...]]:
        """The comparisons of each family, the primary one first."""
        names = dict.fromkeys(c.measure.family for c in self.comparisons)
        return {
            name: tuple(c for c in self.comparisons if c.measure.family == name)
            for name in sorted(names, key=lambda name: name != PRIMARY)
        }

    def as_json(self) -> dict[str, Any]:
        """Everything but participants' own values. `measure` is the measure's name."""
        return asdict(self, dict_factory=_json_object)


def _json_object(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = {name: value for name, value in fields if name != "values"}
    if measure := entries.get("measure"):
        entries |= {"measure": measure["name"], "family": measure["family"]}
    return entries
