"""The sequences of a design: who meets which system, with which task, in which order."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from studies.definition.schema import Definition


@dataclass(frozen=True)
class Sequence:
    """Period `p`, counted from 1, is `systems[p - 1]` with `tasks[p - 1]`."""

    number: int
    systems: tuple[str, ...]
    tasks: tuple[str, ...]

    @property
    def periods(self) -> list[tuple[str, str]]:
        return list(zip(self.systems, self.tasks, strict=True))

    def __str__(self) -> str:
        return " → ".join(f"{system} ({task})" for system, task in self.periods)


def williams_square(size: int) -> list[tuple[int, ...]]:
    """Orders in which each treatment is equally often in each period and after each other one.

    Williams (1949): one Latin square for an even size, and its mirror image too for an odd one.
    The first `size` rows are always a Latin square.
    """
    first = [(column + 1) // 2 if column % 2 else -(column // 2) for column in range(size)]
    rows = [tuple((entry + shift) % size for entry in first) for shift in range(size)]
    if size % 2 and size > 1:
        rows += [row[::-1] for row in rows]
    return rows


@cache
def build_sequences(
    design: str, systems: tuple[str, ...], tasks: tuple[str, ...]
) -> tuple[Sequence, ...]:
    """Every order of the systems crossed with every order of the tasks, numbered from 1."""
    task_orders = williams_square(len(tasks))
    if design == "within":
        system_orders = williams_square(len(systems))
        task_orders = task_orders[: len(tasks)]
    else:
        system_orders = [(system,) * len(tasks) for system in range(len(systems))]

    crossed = [(by_system, by_task) for by_system in system_orders for by_task in task_orders]
    return tuple(
        Sequence(number, tuple(systems[i] for i in by_system), tuple(tasks[i] for i in by_task))
        for number, (by_system, by_task) in enumerate(crossed, start=1)
    )


def sequences(definition: "Definition") -> tuple[Sequence, ...]:
    """The sequences of a definition that has no problems. `Run.sequence` is a `number` here."""
    systems = tuple(system.id for system in definition.systems)
    return build_sequences(definition.design, systems, tuple(task.id for task in definition.tasks))


def balanced_sizes(definition: "Definition", count: int = 6) -> list[int]:
    """The sample sizes nearest to the target that fill every sequence equally."""
    unit = len(sequences(definition))
    first = max(1, definition.recruitment.target // unit - count // 2 + 1)
    return [unit * multiple for multiple in range(first, first + count)]
