"""A posted form as the definition's plain data, not yet validated."""

from django.http import HttpRequest

from studies.definition.base import Location, Problem
from studies.researcher.builder.inputs import Data, Input, Model
from studies.researcher.builder.layout import Group, Parts, Repeat, control_name, inner_model


class Submission:
    """Reads `data`, and carries out the button that adds, moves or removes an entry, if any."""

    def __init__(self, parts: Parts, model: Model, request: HttpRequest) -> None:
        self._request = request
        self._verb, _, self._target = request.POST.get("rearrange", "").partition(":")
        self.problems: list[Problem] = []
        self.focus = ""
        """The name of the entry or list at which the editor goes on."""
        self.data: Data = {}
        self._read(parts, model, (), self.data)

    @property
    def is_rearranging(self) -> bool:
        return bool(self._verb)

    def _read(self, parts: Parts, model: Model, location: Location, data: Data) -> None:
        for part in parts:
            here = (*location, part.key) if part.key else location
            if isinstance(part, Repeat):
                data[part.key] = self._entries(part, inner_model(model, part.key), here)
            elif part.kinds and not part.keep and data.get("kind") not in part.kinds:
                continue
            elif isinstance(part, Group):
                self._group(part, model, here, data)
            else:
                self._input(part, model, here, data)

    def _input(self, part: Input, model: Model, location: Location, data: Data) -> None:
        try:
            part.read(model, control_name(location), self._request, data)
        except ValueError as error:
            self.problems.append(Problem(location, str(error)))

    def _group(self, group: Group, model: Model, location: Location, data: Data) -> None:
        if not group.key:
            self._read(group.parts, model, location, data)
        elif not group.switch or control_name(location) in self._request.POST:
            data[group.key] = {}
            self._read(group.parts, inner_model(model, group.key), location, data[group.key])

    def _entries(self, repeat: Repeat, model: Model, location: Location) -> list[Data]:
        entries: list[Data] = []
        while control_name((*location, len(entries))) in self._request.POST:
            entry: Data = {}
            self._read(repeat.parts, model, (*location, len(entries)), entry)
            entries.append(entry)

        names = [control_name((*location, index)) for index in range(len(entries))]
        if self._verb == "add" and self._target == control_name(location):
            self.focus = control_name((*location, len(entries)))
            entries.append(repeat.new_entry(entries))
        elif self._target in names:
            self._move(entries, names.index(self._target), location)
        return entries

    def _move(self, entries: list[Data], index: int, location: Location) -> None:
        entry = entries.pop(index)
        if self._verb == "remove":
            self.focus = control_name(location)
            return
        index = max(index - 1, 0) if self._verb == "up" else min(index + 1, len(entries))
        entries.insert(index, entry)
        self.focus = control_name((*location, index))
