"""The definition's plain data as a form to show, with each problem beside its field."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django import forms

from studies.definition.base import Location, Problem
from studies.researcher.builder.inputs import Data, Input, Model, field_schema
from studies.researcher.builder.layout import Group, Parts, Repeat, control_name, inner_model


@dataclass
class Node:
    """What a template in builder/ draws: an input, a group, a list, or an entry of a list."""

    shape: str
    name: str
    part: Input | Group | Repeat
    title: str = ""
    children: list["Node"] = field(default_factory=list)
    controls: list[forms.BoundField] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    is_on: bool = True
    """For a group, that its switch is ticked; for a list, that it has room."""

    @property
    def template(self) -> str:
        return f"studies/researcher/builder/_{self.shape}.html"

    @property
    def anchor(self) -> str:
        return self.controls[0].auto_id if self.controls else f"at-{self.name}"

    @property
    def has_errors(self) -> bool:
        return bool(self.errors) or any(child.has_errors for child in self.children)


@dataclass(frozen=True)
class Fault:
    """A line in the summary above the form."""

    where: str
    message: str
    anchor: str = ""


class Sheet:
    def __init__(
        self, parts: Parts, model: Model, data: Data, problems: Iterable[Problem] = ()
    ) -> None:
        self._values: Data = {}
        self._form = forms.Form(self._values)
        self._places: dict[Location, Node] = {}
        self.nodes = self._nodes(parts, model, (), data)
        self.faults = list(dict.fromkeys(map(self._place, problems)))

    def _nodes(self, parts: Parts, model: Model, location: Location, data: Data) -> list[Node]:
        nodes = []
        for part in parts:
            here = (*location, part.key) if part.key else location
            if isinstance(part, Input):
                node = self._input(part, model, here, data)
            elif isinstance(part, Group):
                node = self._group(part, model, here, data)
            else:
                node = self._list(part, model, here, data.get(part.key, []))
            if part.key:
                self._places[here] = node
            nodes.append(node)
        return nodes

    def _input(self, part: Input, model: Model, location: Location, data: Data) -> Node:
        node = Node("input", control_name(location), part, part.label)
        for name, (control, value) in part.controls(model, node.name, data).items():
            self._form.fields[name], self._values[name] = control, value
            node.controls.append(self._form[name])
        return node

    def _group(self, group: Group, model: Model, location: Location, data: Data) -> Node:
        node = Node("group", control_name(location) if group.key else "", group, group.title)
        if group.key:
            node.is_on = not group.switch or data.get(group.key) is not None
            model, data = inner_model(model, group.key), data.get(group.key) or {}
        node.children = self._nodes(group.parts, model, location, data)
        return node

    def _list(self, repeat: Repeat, model: Model, location: Location, entries: list[Data]) -> Node:
        node = Node("list", control_name(location), repeat, repeat.title)
        node.is_on = len(entries) < field_schema(model, repeat.key)["maxItems"]
        for index, data in enumerate(entries):
            here = (*location, index)
            entry = Node("entry", control_name(here), repeat, f"{repeat.noun} {index + 1}")
            entry.children = self._nodes(repeat.parts, inner_model(model, repeat.key), here, data)
            self._places[here] = entry
            node.children.append(entry)
        return node

    def _place(self, problem: Problem) -> Fault:
        """Attach a problem to its field, or else to the nearest thing that holds it."""
        holders = (problem.location[: end + 1] for end in range(len(problem.location)))
        path = [self._places[holder] for holder in holders if holder in self._places]
        if not path:
            return Fault(problem.field, sentence(problem.message))

        node = path[-1]
        message = sentence(getattr(node.part, "invalid", "") or problem.message)
        if message not in node.errors:
            node.errors.append(message)
            if node.controls:
                self._form.add_error(node.controls[0].name, message)
        where = ", ".join(step.title for step in path if step.title)
        return Fault(where[:1].upper() + where[1:], message, node.anchor)


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:].removesuffix('.')}."
