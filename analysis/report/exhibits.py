"""The tables and figures of each section, numbered in reading order and named for their files."""

import base64
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.text import slugify

from analysis.figures.forest import forest_plot
from analysis.figures.paired import paired_plot
from analysis.figures.plot import MUTED, Plot
from analysis.report import tables
from analysis.report.contents import Report
from analysis.report.latex import as_latex
from analysis.report.results import Results
from analysis.selection import Selection
from analysis.stats import tables as tested
from analysis.stats.results import PRIMARY, Comparison

MOST_PAIRED_PLOTS = 18
FOREST_ROWS = 24
MOST_EXPLORATORY_ROWS = 72


@dataclass(frozen=True)
class Drawing:
    """A figure before it has a number."""

    caption: str
    panels: dict[str, Plot]


@dataclass(frozen=True)
class Exhibit:
    """A table with its LaTeX, or a figure with its panels by file name."""

    title: str
    name: str = ""
    table: tested.Table | None = None
    latex: bytes = b""
    figure: Drawing | None = None

    @property
    def latex_uri(self) -> str:
        return f"data:application/x-tex;base64,{base64.b64encode(self.latex).decode()}"

    @property
    def files(self) -> Iterator[tuple[str, bytes]]:
        if self.figure is None:
            yield f"tables/{self.name}.tex", self.latex
            return
        for name, plot in self.figure.panels.items():
            yield f"figures/{name}.svg", plot.svg
            yield f"figures/{name}.pdf", plot.pdf


Part = tested.Table | Drawing


def lay_out(report: Report) -> dict[str, list[Exhibit]]:
    """By section. A table without rows, or a figure without panels, is left out."""
    selection, numbers = report.dataset.selection, Counter[str]()
    sections: dict[str, list[Exhibit]] = {}
    for section, parts in _sections(report):
        sections[section] = []
        for part in parts:
            if isinstance(part, Drawing) and part.panels:
                numbers["figure"] += 1
                sections[section].append(_figure(part, numbers["figure"], selection))
            elif isinstance(part, tested.Table) and part.rows:
                numbers["table"] += 1
                sections[section].append(_table(part, numbers["table"], selection))
    return sections


def _table(table: tested.Table, number: int, selection: Selection) -> Exhibit:
    title, slug = f"Table {number}", slugify(table.caption)[:60].strip("-")
    latex = as_latex(table, slug or str(number), selection.marking).encode()
    numbered = replace(table, caption=f"{title}. {table.caption}")
    return Exhibit(title, f"{number:02}-{slug}", numbered, latex)


def _figure(drawing: Drawing, number: int, selection: Selection) -> Exhibit:
    for plot in drawing.panels.values() if selection.marking else ():
        mark = f"{selection.mode.capitalize()} data"
        plot.figure.text(0.99, 0.01, mark, ha="right", va="bottom", size=7, color=MUTED)
    panels = {f"{number:02}-{name}": plot for name, plot in drawing.panels.items()}
    return Exhibit(f"Figure {number}", figure=Drawing(drawing.caption, panels))


def _sections(report: Report) -> Iterator[tuple[str, Iterable[Part]]]:
    if results := report.results:
        analysis = results.analysis
        yield "primary", _primary(results)
        beside = tested.beside_table(analysis.primary, "Other tests of the primary measures")
        checks = tested.check_table(analysis), tested.model_table(analysis)
        yield "robustness", [tables.rerun_table(results), *checks, beside]
        yield from _questionnaires(report, results)
        yield "exploratory", _exploratory(results)

    yield "participants", [tables.sequence_table(report.flow), tables.drop_out_table(report.flow)]
    choices = map(tables.choice_table, report.responses.choices)
    yield "responses", [tables.number_table(report.responses.numbers), *choices]
    if results:
        yield "measures", [tables.measure_table(results)]


def _primary(results: Results) -> Iterator[Part]:
    primary = results.analysis.primary
    yield _paired(primary)
    yield tested.omnibus_table(results.omnibus_of({PRIMARY}))
    yield tested.comparison_table(primary, "Primary comparisons")
    yield from _forests(primary, "primary")


def _questionnaires(report: Report, results: Results) -> Iterator[tuple[str, list[Part]]]:
    definition = report.dataset.definition
    repeats = definition.design == "between" and len(definition.tasks) > 1
    for each in results.questionnaires:
        caption = f"How the answers to {each.label} were spread, as given."
        caption += " This figure and alpha use each participant’s first task." * repeats
        bars = [Drawing(caption, {f"{each.id}-items": plot}) for plot in each.plots]
        items = tables.item_table(each, report.dataset.systems)
        yield f"questionnaire-{each.id}", [tables.score_table(each), items, *bars]


def _exploratory(results: Results) -> Iterator[Part]:
    families = results.exploratory
    comparisons = [comparison for members in families.values() for comparison in members]
    if len(comparisons) <= MOST_EXPLORATORY_ROWS:
        yield from _forests(comparisons, "exploratory")
    yield tested.omnibus_table(results.omnibus_of(set(families)))
    for family, members in families.items():
        yield tested.comparison_table(members, f"Exploratory comparisons: {family}")
    if len(results.analysis.systems) == 2:
        scores = {"grade", *(questionnaire.id for questionnaire in results.questionnaires)}
        yield _paired([c for c in comparisons if c.measure.name in scores])


def _paired(comparisons: Sequence[Comparison]) -> Drawing:
    with_values = [c for c in comparisons if any(summary.n for summary in c.summaries)]
    drawn = with_values[:MOST_PAIRED_PLOTS]
    lines = ", and a line joins one person’s two scores" * any(c.paired for c in drawn)
    caption = f"Each dot is a participant{lines}. The bars are medians."
    if len(drawn) < len(with_values):
        caption += f" Only the first {len(drawn)} comparisons are drawn."
    return Drawing(caption, {"-".join((c.measure.name, *c.systems)): paired_plot(c) for c in drawn})


def _forests(comparisons: Sequence[Comparison], kind: str) -> Iterator[Drawing]:
    rows = [comparison for comparison in comparisons if comparison.shift is not None]
    caption = (
        f"Hodges-Lehmann shifts on the {kind} measures, printed in each measure’s own unit. "
        "The intervals are not widened for the number of comparisons."
    )
    for start in range(0, len(rows), FOREST_ROWS):
        yield Drawing(caption, {f"{kind}-effects": forest_plot(rows[start : start + FOREST_ROWS])})
