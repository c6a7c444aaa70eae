from datetime import UTC, datetime

from django.db import models

from studies.models.run import RunStep


def milliseconds(moment: datetime) -> int:
    """A time as `Event.at` holds it."""
    return round(moment.timestamp() * 1000)


class Stream(models.Model):
    """The numbered events of one page load in one tab. It shows whether any are missing."""

    step = models.ForeignKey(RunStep, models.CASCADE, related_name="streams")
    key = models.CharField(max_length=32)
    received = models.PositiveIntegerField(default=0)
    highest = models.PositiveIntegerField(default=0)
    # The highest-numbered event says that the page was left or hidden, so none can follow unseen.
    sealed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["step", "key"], name="stream_key")]

    def __str__(self) -> str:
        return self.key


class Event(models.Model):
    """Something that happened in a step. Append-only; the step gives run, system and task.

    Measures need only the plain columns. Order by ("at", "pk"). Columns that a kind does not
    mention below are empty.
    """

    class Kind(models.TextChoices):
        # Recorded by the server.
        STEP_START = "step_start"
        STEP_END = "step_end"  # text: "submitted" or "timed_out"
        # A page as served. data: the `Page`; text: its query string; value: the model's id.
        PAGE = "page"
        # How a page's ticks differ from those of the page before.
        TICK = "tick"  # text: the `Tick.code`; paper, if it is one; page
        UNTICK = "untick"  # The same.
        # The next five happen once for each text in a step, so no reload or going back adds one.
        QUERY = "query"  # text: the query; page
        FEEDBACK = "feedback"  # A ranking from new ticks. text: their codes; value: how many; page
        OPEN_PAPER = "open_paper"  # paper, and the same in text; page
        OPEN_AUTHOR = "open_author"  # text: the name; page
        BROWSE = "browse"  # Any other view, such as the map. text: "view" or "view:item"; page
        SEARCH_ERROR = "search_error"  # text: the cause; page
        SAVE = "save"  # paper; value: the revision, if it came through the browser's queue
        UNSAVE = "unsave"  # The same.
        TIME_GRANTED = "time_granted"  # value: milliseconds

        # Reported by the browser, with `stream` and `number`.
        ENTER = "enter"  # The page has loaded. value: the window's width; text: "1280x720"
        RESIZE = "resize"  # The same.
        LEAVE = "leave"
        VIEW = "view"  # A result was in view. paper, rank, page; value: milliseconds
        HOVER = "hover"  # paper, rank, page; value: milliseconds
        UNFOLD = "unfold"  # paper, rank, page
        FOLD = "fold"  # paper, rank, page
        SCROLL = "scroll"  # value: percent of the page's height reached; page
        FOCUS = "focus"
        BLUR = "blur"
        SHOW = "show"  # The tab became visible.
        HIDE = "hide"
        TYPE = "type"  # At most one every five seconds of typing. text: the field's name
        PASTE = "paste"  # value: the number of characters; text: the field's name
        OFFLINE = "offline"  # The server was out of reach until now. value: milliseconds

    id = models.BigAutoField(primary_key=True)
    step = models.ForeignKey(RunStep, models.CASCADE, related_name="events", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    # Milliseconds since 1970 on the server's clock. For a duration, when it ended.
    at = models.BigIntegerField()

    # Names a served page within its run. The `page` event and all that concern it carry it.
    page = models.CharField(max_length=32, blank=True)
    paper = models.TextField(blank=True)
    rank = models.PositiveIntegerField(null=True)
    value = models.BigIntegerField(null=True)
    text = models.TextField(blank=True)
    data = models.JSONField(null=True)

    # A `Stream.key`, and the event's place in that stream, from 1.
    stream = models.CharField(max_length=32, blank=True)
    number = models.PositiveIntegerField(null=True)

    class Meta:
        # With `at`, a report reads times from the index alone.
        indexes = [models.Index(fields=["step", "kind", "at"], name="event_step_kind")]
        constraints = [
            models.UniqueConstraint(fields=["step", "stream", "number"], name="event_once")
        ]

    def __str__(self) -> str:
        return self.kind

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.at / 1000, UTC)
