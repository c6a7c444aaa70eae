"""Tables that show whether a design, as planned or as filled, is balanced."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from studies.definition.schema import Definition
from studies.designs import Sequence


@dataclass(frozen=True)
class Tally:
    title: str
    columns: list[str]
    rows: list[tuple[str, list[int | None]]]
    """For each system, a count in each column; None where the design cannot have one."""

    @property
    def is_even(self) -> bool:
        return len({count for _, counts in self.rows for count in counts} - {None}) <= 1


def tallies(definition: Definition, people: Mapping[Sequence, int]) -> list[Tally]:
    """How often each system meets each task, each position and each predecessor."""
    by_task: Counter[tuple[str, str]] = Counter()
    by_position: Counter[tuple[str, str]] = Counter()
    by_predecessor: Counter[tuple[str, str]] = Counter()
    for sequence, count in people.items():
        for position, (system, task) in enumerate(sequence.periods, start=1):
            by_task[system, task] += count
            by_position[system, str(position)] += count
        for earlier, later in pairwise(sequence.systems):
            by_predecessor[later, earlier] += count

    systems = [system.id for system in definition.systems]
    tasks = [task.id for task in definition.tasks]
    tables = [
        Tally("With each task", tasks, [(s, [by_task[s, t] for t in tasks]) for s in systems])
    ]
    if definition.design == "within":
        places = [str(position + 1) for position in range(len(systems))]
        rows = [(s, [by_position[s, place] for place in places]) for s in systems]
        tables.append(Tally("In each position", places, [(s, [*counts]) for s, counts in rows]))
        after = [(s, [None if o == s else by_predecessor[s, o] for o in systems]) for s in systems]
        tables.append(Tally("Straight after", systems, after))
    return tables
