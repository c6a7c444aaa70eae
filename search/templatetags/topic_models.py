"""Tags for the pages about topic models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django import template

from search.models import Collection
from search.topic_models.records import latest_model, models_of

if TYPE_CHECKING:
    from search.topic_models.browsing import Entry

register = template.Library()

_YEAR_LABELS = 6


@register.simple_tag
def collection_models(collection: Collection) -> dict[str, Any]:
    return {"all": list(models_of(collection)), "in_use": latest_model(collection)}


@register.filter
def percent(share: float, decimals: int = 1) -> str:
    return f"{share:.{decimals}%}"


@register.filter
def heaviest(entries: Sequence["Entry"]) -> float:
    return max((entry.weight for entry in entries), default=1)


@register.inclusion_tag("search/topic_models/_years.html")
def share_by_year(years: Sequence["Entry"]) -> dict[str, Any]:
    """A column for each year, placed and sized in percent of the plot."""
    first, top = int(years[0].name), heaviest(years) or 1
    span = int(years[-1].name) - first + 1
    columns = [
        {
            "year": year,
            "x": f"{(int(year.name) - first + 0.1) / span:.2%}",
            "middle": f"{(int(year.name) - first + 0.5) / span:.2%}",
            "y": f"{1 - year.weight / top:.2%}",
            "height": f"{year.weight / top:.2%}",
            "labelled": (int(year.name) - first) % (span // _YEAR_LABELS + 1) == 0,
        }
        for year in years
    ]
    peak = max(years, key=lambda year: year.weight)
    return {"columns": columns, "width": f"{0.8 / span:.2%}", "peak": peak}
