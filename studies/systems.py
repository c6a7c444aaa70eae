"""The search systems of a version, exactly as it froze them."""

from datetime import datetime
from functools import lru_cache

from django.utils.translation import gettext as _

from search.systems.system import System
from studies.models import Pin, Version


def pin_of(version: Version, system_id: str) -> Pin:
    return _pin(version.pk, version.created_at, system_id)


@lru_cache(maxsize=128)
def _pin(version_id: int, created_at: datetime, system_id: str) -> Pin:
    """Pins never change. `created_at` tells apart versions that a restore gave one id."""
    pins = Pin.objects.select_related("index__collection", "topic_model__index__collection")
    return pins.get(version=version_id, system=system_id)


def system_of(version: Version, system_id: str) -> System:
    pin = pin_of(version, system_id)
    return System(
        version.definition.system(system_id).search,
        pin.index.open(),
        pin.topic_model.open() if pin.topic_model else None,
        tuple(pin.labels),
        frozenset(pin.hidden),
    )


def neutral_name(period: int, design: str = "within") -> str:
    """What participants call a system. It tells only the order in which they meet them."""
    if design == "between":
        return _("The search system")
    return _("System %(number)d") % {"number": period}
