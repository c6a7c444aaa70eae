"""Words by which an answer may give its system away."""

import re

from studies.models import Study

INTERFACE_WORDS = (
    r"(?:first|second|third|last|previous|other|this) (?:system|engine|tool|interface)",
    r"system [A-F1-6]",
    r"(?:un)?tick(?:s|ed|ing)?",
    r"check ?box(?:es)?",
)


def giveaway_pattern(study: Study) -> re.Pattern[str]:
    """A guide for an owner's reading, and no more: it both misses and over-reports."""
    names = {system.id for version in study.history for system in version.definition.systems}
    spelt = [re.sub("[-_]+", "[-_ ]", name) for name in sorted(names) if len(name) > 2]
    return re.compile(rf"\b(?:{'|'.join([*spelt, *INTERFACE_WORDS])})\b", re.IGNORECASE)
