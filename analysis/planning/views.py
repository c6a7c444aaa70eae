import re
from collections.abc import Callable
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.figures.overview import overview_plots
from analysis.figures.power import power_plot
from analysis.planning.compare import compare_file
from analysis.planning.forms import CompareForm, PowerForm, read_upload
from analysis.planning.pilot import assume
from analysis.planning.power import plan_study
from analysis.stats import tables
from analysis.stats.methods import describe_methods
from analysis.stats.results import Design
from jobs.errors import UserError

MAX_PAIRED_PLOTS = 12


def power(request: HttpRequest) -> HttpResponse:
    form = PowerForm(request.POST or None, request.FILES or None)
    return _answer(request, form, "analysis/planning/power.html", _plan)


def compare(request: HttpRequest) -> HttpResponse:
    form = CompareForm(request.POST or None, request.FILES or None)
    return _answer(request, form, "analysis/planning/compare.html", _compare)


def _answer(
    request: HttpRequest, form: Form, template: str, work: Callable[..., dict[str, Any]]
) -> HttpResponse:
    results = {}
    if form.is_valid():
        try:
            results = work(**form.cleaned_data)
        except UserError as error:
            # The page has fields where the command has options.
            form.add_error(None, re.sub(r" \(--[^)]*\)", "", str(error)))
    return render(request, template, {"form": form, **results})


def _plan(pilot: UploadedFile | None, measure: str, decimal: str, **stated: Any) -> dict[str, Any]:
    data = read_upload(pilot, None, decimal) if pilot else None
    assumptions, notes = assume(data, measure, **stated)
    plan = plan_study(assumptions)
    return {"plan": plan, "notes": notes, "plot": power_plot(plan)}


def _compare(
    file: UploadedFile, primary: list[str], design: Design | None, decimal: str, unpaired: bool
) -> dict[str, Any]:
    result = compare_file(read_upload(file, design, decimal), primary, unpaired)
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
    return {
        "comparisons": [tables.omnibus_table(analysis), *families],
        "checks": [table for table in checks if table.rows],
        "name": file.name,
        "result": result,
        "analysis": analysis,
        "methods": describe_methods(analysis),
        "plots": overview_plots(analysis, MAX_PAIRED_PLOTS),
        "most_plots": MAX_PAIRED_PLOTS,
    }
