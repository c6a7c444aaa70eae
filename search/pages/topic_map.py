"""The map of topics: linked topics lie close together, in rows that leave room for every name."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from search.pages.controls import Links
from search.ranking.scores import best
from search.store import Array
from search.systems.system import System
from search.topic_models.reader import Model

MAX_TOPICS = 300
_WIDTH, _LEAST_HEIGHT, _ROW_HEIGHT, _MARGIN = 860, 480, 36, 14
_LETTER_WIDTH, _GAP, _NAME_LENGTH = 6.6, 14, 22
_LINKS_OF_A_TOPIC = 2
_STEPS = 200

Point = tuple[int, int]


@dataclass(frozen=True)
class Dot:
    topic: str
    label: str
    name: str
    href: str
    x: str
    y: str
    radius: str
    role: str


@dataclass(frozen=True)
class Drawing:
    dots: list[Dot]
    lines: str
    chosen_lines: str
    view_box: str


def draw(system: System, links: Links, chosen: int | None, related: tuple[int, ...]) -> Drawing:
    places, edges = layout(system.topic_model)
    places = {topic: place for topic, place in places.items() if system.visible[topic]}
    names = {topic: _name(system, topic) for topic in places}
    at, height = _in_rows(
        places, {t: len(name) * _LETTER_WIDTH + _GAP for t, name in names.items()}
    )

    shares = system.topic_model.shares
    radii = np.clip(np.rint(4.5 * np.sqrt(shares / np.median(shares))), 3, 8).astype(int)
    dots = [
        Dot(
            topic=str(topic),
            label=system.label(topic),
            name=names[topic],
            href=links.to("map", topic),
            x=str(x),
            y=str(y),
            radius=str(radii[topic]),
            role="chosen" if topic == chosen else "linked" if topic in related else "",
        )
        for topic, (x, y) in at.items()
    ]
    own = [] if chosen is None else [(chosen, topic) for topic in related]
    return Drawing(dots, _path(at, edges), _path(at, own), f"0 0 {_WIDTH} {height}")


@lru_cache(maxsize=8)
def layout(model: Model) -> tuple[dict[int, tuple[float, float]], list[tuple[int, int]]]:
    """The largest topics' places in the unit square, and each one's strongest links."""
    topics = best(model.shares + 1e-12, MAX_TOPICS)
    strengths = np.maximum(model.links[np.ix_(topics, topics)], 0)
    np.fill_diagonal(strengths, 0)

    pull = np.zeros_like(strengths)
    edges = set()
    for one, row in enumerate(strengths):
        for place, other in enumerate(best(row, 2 * _LINKS_OF_A_TOPIC).tolist()):
            pull[one, other] = pull[other, one] = row[other] / row.max()
            if place < _LINKS_OF_A_TOPIC:
                edges.add((int(topics[min(one, other)]), int(topics[max(one, other)])))

    places = _settle(pull)
    places = (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9)
    return {t: (x, y) for t, (x, y) in zip(topics.tolist(), places.tolist(), strict=True)}, sorted(
        edges
    )


def _settle(pull: Array) -> Array:
    """Fruchterman and Reingold's (1991) forces, with places as complex numbers."""
    n = len(pull)
    start = np.random.default_rng(0).uniform(-0.5, 0.5, (n, 2)) @ np.array([1, 1j])
    places, spacing = start.astype(np.complex64), n**-0.5
    for limit in np.linspace(0.3, 0.002, _STEPS).tolist():
        apart = places[:, None] - places
        distance = np.abs(apart) + 1e-4
        force = (apart * ((spacing / distance) ** 2 - pull * distance * (2 / spacing))).sum(axis=1)
        force -= places  # Keeps unlinked topics from drifting off.
        places += force * np.minimum(1, limit / (np.abs(force) + 1e-9))
    return np.column_stack([places.real, places.imag])


def _in_rows(
    places: dict[int, tuple[float, float]], widths: dict[int, float]
) -> tuple[dict[int, Point], int]:
    """Points in reading order, as near to the places as the names allow, and the height."""
    room = min(0.85 * _WIDTH, max(sum(widths.values()) / 7, 250))
    rows: list[list[int]] = [[]]
    for topic in sorted(places, key=lambda topic: places[topic][1]):
        if sum(widths[other] for other in rows[-1]) + widths[topic] > room:
            rows.append([])
        rows[-1].append(topic)

    step = max(_ROW_HEIGHT, _LEAST_HEIGHT // len(rows))
    points = {}
    for number, row in enumerate(rows):
        row.sort(key=places.__getitem__)
        slack = _WIDTH - 2 * _MARGIN - sum(widths[topic] for topic in row)
        left = float(_MARGIN)
        for topic in row:
            x = left + slack * places[topic][0] + widths[topic] / 2
            points[topic] = (round(x), _MARGIN + number * step + step // 3)
            left += widths[topic]
    return points, 2 * _MARGIN + len(rows) * step


def _name(system: System, topic: int) -> str:
    name = system.short_label(topic)
    if len(name) > _NAME_LENGTH - 4:
        name = name.partition(", ")[0]
    return name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 1].rstrip()}…"


def _path(at: dict[int, Point], pairs: list[tuple[int, int]]) -> str:
    ends = [(at[one], at[other]) for one, other in pairs if one in at and other in at]
    # Curves, so that a link along a row does not seem to join the topics between its ends.
    return "".join(
        f"M{x1} {y1}Q{(x1 + x2) // 2} {(y1 + y2) // 2 - min(abs(x2 - x1) // 6, 30)} {x2} {y2}"
        for (x1, y1), (x2, y2) in ends
    )
