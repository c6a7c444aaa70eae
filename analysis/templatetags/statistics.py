"""The wording of `analysis.stats.wording`, for templates."""

from collections.abc import Sequence

from django import template

from analysis.stats import wording
from analysis.stats.results import Comparison

register = template.Library()

register.filter("number", wording.format_number)
register.filter("p_value", wording.format_p)
register.filter("interval", wording.format_interval)
register.filter("finding", wording.finding)
register.filter("check_finding", wording.check_finding)
register.filter("headline", wording.headline)
register.filter("correlation", wording.format_correlation)
register.filter("statistic", wording.format_statistic)
register.filter("left_out", wording.left_out)
register.filter("footnotes", wording.footnotes)


@register.filter
def any_beside(comparisons: Sequence[Comparison]) -> bool:
    return any(comparison.beside for comparison in comparisons)
