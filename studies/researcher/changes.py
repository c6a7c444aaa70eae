"""The difference between two definitions, field by field and word by word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from studies.definition.schema import Definition
from studies.models import Pin
from studies.pinning import Pins

CONTEXT_WORDS = 12
# Comparing words takes quadratic time, so longer texts are compared line by line.
MAX_WORDS = 1_500


@dataclass(frozen=True)
class Change:
    path: tuple[str, ...]
    before: str
    after: str

    @property
    def where(self) -> str:
        return " › ".join(self.path).replace("_", " ")

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """The text in order, each piece marked "same", "removed" or "added"."""
        by_word = max(len(self.before.split()), len(self.after.split())) <= MAX_WORDS
        pattern = r"\S+\s*" if by_word else r".+\n*"
        old, new = re.findall(pattern, self.before), re.findall(pattern, self.after)
        pieces = []
        matcher = SequenceMatcher(None, [*map(str.strip, old)], [*map(str.strip, new)])
        for tag, i, j, k, m in matcher.get_opcodes():
            if tag == "equal":
                pieces.append(("same", _shortened(new[k:m])))
            else:
                pieces += [("removed", "".join(old[i:j])), ("added", "".join(new[k:m]))]
        return [(mark, text) for mark, text in pieces if text]


def changes(before: Definition, after: Definition) -> list[Change]:
    return list(_compare((), before.as_data(), after.as_data()))


def pin_changes(before: Pins, after: Pins) -> list[Change]:
    """What differs in the models and topic labels, which the definition need not mention."""
    old, new = (
        {name: _pin_data(pins[name]) for name in pins if name in before and name in after}
        for pins in (before, after)
    )
    for name in new:
        if old[name]["model in use"] != new[name]["model in use"]:
            old[name] = new[name] | {"model in use": old[name]["model in use"]}
    return list(_compare(("systems",), old, new))


def _pin_data(pin: Pin) -> dict[str, Any]:
    topics = {f"topic {number}": label for number, label in enumerate(pin.labels, start=1)}
    return {"model in use": str(pin), "hidden topics": [topic + 1 for topic in pin.hidden]} | topics


def _compare(path: tuple[str, ...], old: Any, new: Any) -> Iterator[Change]:
    if old == new:
        return
    if path[-1:] == ("judgments",) and isinstance(old, dict) and isinstance(new, dict):
        differing = sum(old.get(paper) != new.get(paper) for paper in old | new)
        yield Change(path, f"{len(old)} papers", f"{len(new)} papers ({differing} differ)")
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _compare((*path, key), old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and isinstance([*old, *new][0], dict):
        yield from _compare_entries(path, _by_name(old), _by_name(new))
    else:
        yield Change(path, _text(old), _text(new))


def _compare_entries(
    path: tuple[str, ...], old: dict[str, Any], new: dict[str, Any]
) -> Iterator[Change]:
    if list(old) != list(new):
        yield Change(path, " · ".join(old), " · ".join(new))
    for name, entry in new.items():
        yield from _compare((*path, name), old.get(name), entry)


def _by_name(entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Steps and screening rules have no id, and go by what they ask or do."""
    named: dict[str, Any] = {}
    for entry in entries:
        name = next(filter(None, map(entry.get, ("id", "item", "questionnaire", "kind"))))
        named[f"{name} ({len(named) + 1})" if name in named else name] = entry
    return named


def _text(value: Any) -> str:
    if isinstance(value, dict):
        if value.get("judgments"):
            value = value | {"judgments": f"{len(value['judgments'])} papers"}
        filled = {key: _text(entry) for key, entry in value.items() if entry is not False}
        return "\n".join(f"{key}: {text}" for key, text in filled.items() if text)
    if isinstance(value, list):
        return ("\n" if value and isinstance(value[0], dict) else ", ").join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _shortened(words: list[str]) -> str:
    if len(words) <= 3 * CONTEXT_WORDS:
        return "".join(words)
    return "".join([*words[:CONTEXT_WORDS], "… ", *words[-CONTEXT_WORDS:]])
