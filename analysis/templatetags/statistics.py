"""The wording of `analysis.stats.wording`, for templates."""

from django import template

from analysis.stats import wording

register = template.Library()

register.filter("number", wording.format_number)
register.filter("p_value", wording.format_p)
register.filter("finding", wording.finding)
register.filter("headline", wording.headline)
