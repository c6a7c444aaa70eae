"""A simulated participant's clock, and the events that their browser would send."""

import random
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from studies.log.batches import MAX_BATCH_EVENTS, Batch, BrowserEvent, BrowserKind, receive
from studies.models import RunStep
from studies.models.event import milliseconds


class Browser:
    step: RunStep

    def __init__(self, now: datetime, chance: random.Random) -> None:
        self.now, self.chance = now, chance

    def load(self, step: RunStep) -> None:
        self.step, self._numbers = step, count(1)
        self._events: list[BrowserEvent] = []
        self.note("enter", value=1280)

    def wait(self, typical_seconds: float) -> int:
        """Let about this long pass, but never the deadline. Returns the milliseconds."""
        seconds = typical_seconds * self.chance.lognormvariate(0, 0.3)
        left = self.step.seconds_left(self.now)
        seconds = seconds if left is None else min(seconds, left / 2)
        self.now += timedelta(milliseconds=int(seconds * 1000))
        return int(seconds * 1000)

    def note(self, kind: BrowserKind, **fields: Any) -> None:
        number, time = next(self._numbers), milliseconds(self.now)
        self._events.append(BrowserEvent(number=number, kind=kind, time=time, **fields))

    def leave(self) -> None:
        self.note("leave")
        for start in range(0, len(self._events), MAX_BATCH_EVENTS):
            batch = Batch(
                position=self.step.position,
                stream="simulated",
                sent=milliseconds(self.now),
                events=self._events[start : start + MAX_BATCH_EVENTS],
            )
            receive(self.step.run, batch, self.now)
