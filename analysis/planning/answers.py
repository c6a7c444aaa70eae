"""The part of the Plan and Compare pages that takes time, as HTML."""

from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from analysis.figures.overview import overview_plots
from analysis.figures.power import power_plot
from analysis.planning.compare import compare_file
from analysis.planning.datafile import read_data_file
from analysis.planning.pilot import assume
from analysis.planning.power import plan_study
from analysis.stats import tables
from analysis.stats.methods import describe_methods
from analysis.stats.results import Design
from jobs.errors import UserError
from jobs.progress import Progress

MAX_PAIRED_PLOTS = 12


def power(pilot: Path | None, progress: Progress, measure: str, decimal: str, **stated: Any) -> str:
    data = read_data_file(pilot, None, decimal) if pilot else None
    stated |= {percentage: stated[percentage] / 100 for percentage in ("target", "drop_out")}
    assumptions, notes = assume(data, measure, **stated)
    plan = plan_study(assumptions, progress)
    context = {"plan": plan, "notes": notes, "plot": power_plot(plan)}
    return render_to_string("analysis/planning/_plan.html", context)


def compare(
    file: Path | None,
    progress: Progress,
    primary: str,
    design: Design | None,
    decimal: str,
    unpaired: bool,
) -> str:
    if file is None:
        raise UserError("The file is no longer here. Upload it again.")
    data = read_data_file(file, design, decimal)
    names = [name for name in primary.split(",") if name.strip()]
    result = compare_file(data, names, unpaired, progress)
    progress("Drawing the plots", 0, 0)
    analysis = result.analysis
    families = [
        tables.comparison_table(comparisons, f"{family.capitalize()} measures")
        for family, comparisons in analysis.families.items()
    ]
    checks = [
        tables.check_table(analysis),
        tables.model_table(analysis),
        tables.beside_table(analysis.comparisons, "Other tests"),
    ]
    context = {
        "comparisons": [tables.omnibus_table(analysis), *families],
        "checks": [table for table in checks if table.rows],
        "name": file.name,
        "result": result,
        "analysis": analysis,
        "methods": describe_methods(analysis),
        "plots": overview_plots(analysis, MAX_PAIRED_PLOTS),
        "most_plots": MAX_PAIRED_PLOTS,
    }
    return render_to_string("analysis/planning/_comparison.html", context)
