from datetime import datetime
from typing import TYPE_CHECKING

from django.db import models

from studies.models.study import Study, Version, new_key

if TYPE_CHECKING:
    from studies.definition.schema import Definition, Step


class Run(models.Model):
    """One participant's way through one version of a study.

    Completed (`status`), paid (`paid_at`) and analysed (`is_included`) are separate facts.
    Withdrawal deletes every row that refers to the run, and all that cascades from those.
    """

    class Mode(models.TextChoices):
        LIVE = "live"
        PILOT = "pilot"
        PREVIEW = "preview"
        SIMULATED = "simulated"

    class Status(models.TextChoices):
        SCREENING = "screening"  # Has consented, and has no sequence yet.
        ACTIVE = "active"
        IDLE = "idle"  # Dropped out, unless they come back.
        COMPLETED = "completed"
        SCREENED_OUT = "screened_out"
        NO_CONSENT = "no_consent"
        FULL = "full"  # Passed screening when no place was free; may come back.
        WITHDRAWN = "withdrawn"

    LETTERS = {"live": "P", "pilot": "T", "preview": "V", "simulated": "S"}
    UNDER_WAY = (Status.SCREENING, Status.ACTIVE, Status.IDLE)

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="runs")
    cohort = models.PositiveIntegerField()
    mode = models.CharField(max_length=10, choices=Mode)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=12, choices=Status, default=Status.SCREENING)

    # A `designs.Sequence.number`, from 1.
    sequence = models.PositiveSmallIntegerField(null=True)
    # Counts towards the target: active or completed, and neither excluded nor surplus.
    holds_place = models.BooleanField(default=False)
    surplus = models.BooleanField(default=False)
    # The `RunStep.position` of the current step.
    position = models.PositiveSmallIntegerField(default=1)

    # Secrets: the participant's cookie, and the code with which to withdraw later.
    key = models.CharField(max_length=40, unique=True, default=new_key)
    withdrawal_code = models.CharField(max_length=20, blank=True, db_index=True)

    channel = models.CharField(max_length=12, blank=True)
    recruitment_id = models.CharField(max_length=200, blank=True)
    # Prolific's STUDY_ID and SESSION_ID. Purged together with the id.
    recruitment_detail = models.JSONField(default=dict)
    recruitment_hash = models.CharField(max_length=64, blank=True)

    consent_text = models.TextField(blank=True)
    # Each optional item's id, and whether it was agreed to: {"sharing": True}.
    consent_options = models.JSONField(default=dict)
    consented_at = models.DateTimeField(null=True)
    last_seen_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    paid_at = models.DateTimeField(null=True)

    excluded_at = models.DateTimeField(null=True)
    exclusion_reason = models.TextField(blank=True)
    interview = models.TextField(blank=True)

    # For the limits on logging: all events so far, and those in the clock minute `rate_minute`.
    event_count = models.PositiveIntegerField(default=0)
    rate_minute = models.PositiveIntegerField(default=0)
    rate_count = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["study", "mode", "number"], name="run_number"),
            models.UniqueConstraint(
                fields=["study", "mode", "recruitment_hash"],
                condition=~models.Q(recruitment_hash=""),
                name="one_run_a_person",
            ),
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        """The participant's pseudonym, unique in the study: P007, or S007 if simulated."""
        return f"{self.LETTERS[self.mode]}{self.number:03}"

    @property
    def definition(self) -> "Definition":
        return self.version.definition

    @property
    def is_under_way(self) -> bool:
        return self.status in self.UNDER_WAY

    @property
    def is_included(self) -> bool:
        """Whether the main analysis uses this run."""
        return self.status == self.Status.COMPLETED and not self.surplus and not self.excluded_at

    @property
    def agreed_to_sharing(self) -> bool:
        return bool(self.consent_options.get("sharing"))

    @property
    def minutes(self) -> float | None:
        """From consent to the end, or to the last sign of life."""
        end = self.finished_at or self.last_seen_at
        if not self.consented_at or not end:
            return None
        return (end - self.consented_at).total_seconds() / 60


class RunStep(models.Model):
    """One step of a run. All are written ahead: the opening at consent, the rest with the place."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    position = models.PositiveSmallIntegerField()  # From 1.
    kind = models.CharField(max_length=16)  # A `definition.schema.StepKind`.
    source = models.PositiveSmallIntegerField()  # Its index in `Definition.steps.all`.

    # Set for every step under "each", practice included; the period counts from 1.
    period = models.PositiveSmallIntegerField(null=True)
    system = models.CharField(max_length=40, blank=True)
    task = models.CharField(max_length=40, blank=True)
    questionnaire = models.CharField(max_length=40, blank=True)

    # The time that the clock starts with. It is running once `deadline` is set.
    seconds = models.FloatField(null=True)
    started_at = models.DateTimeField(null=True)
    deadline = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    timed_out = models.BooleanField(default=False)

    # Time on the clock while the server was down or the browser offline, and time given back.
    lost_seconds = models.FloatField(default=0)
    granted_seconds = models.FloatField(default=0)

    notes = models.TextField(blank=True)  # The participant's, on a search step.

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="step_position")]

    def __str__(self) -> str:
        return f"{self.position}. {self.questionnaire or self.kind}"

    @property
    def spec(self) -> "Step":
        return self.run.definition.steps.all[self.source]

    def seconds_left(self, now: datetime) -> float | None:
        if self.deadline is None:
            return self.seconds
        return max(0.0, (self.deadline - now).total_seconds())


class Answer(models.Model):
    """The final answer to a questionnaire's item (`step.questionnaire`) or a task's question.

    A step that has ended has a row for every item. Likert and number answers are in `number`,
    as given and never reversed; the rest are in `text`. No answer is None and "".
    """

    step = models.ForeignKey(RunStep, models.CASCADE, related_name="answers")
    item = models.CharField(max_length=40)
    number = models.FloatField(null=True)
    text = models.TextField(blank=True)
    # Typed in time, but delivered after the deadline by a browser that had been offline.
    late = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["step", "item"], name="one_answer")]

    def __str__(self) -> str:
        return self.item

    @property
    def is_blank(self) -> bool:
        return self.number is None and not self.text


class Draft(models.Model):
    """What a field held when it was last typed in. The highest revision wins."""

    step = models.ForeignKey(RunStep, models.CASCADE, related_name="drafts")
    item = models.CharField(max_length=40)
    text = models.TextField(blank=True)
    revision = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["step", "item"], name="one_draft")]

    def __str__(self) -> str:
        return self.item


class SavedPaper(models.Model):
    """A paper now on the reading list of a search or practice step."""

    step = models.ForeignKey(RunStep, models.CASCADE, related_name="saved_papers")
    paper = models.TextField()
    saved_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["step", "paper"], name="saved_once")]

    def __str__(self) -> str:
        return self.paper


class PersonalLink(models.Model):
    """An invitation for one participant. It leads to the same run however often it is opened."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="personal_links")
    key = models.CharField(max_length=40, unique=True, default=new_key)
    recruitment_id = models.CharField(max_length=200, blank=True)
    # Equal to that of the run, once there is one.
    recruitment_hash = models.CharField(max_length=64)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["study", "recruitment_hash"], name="one_link_a_person")
        ]

    def __str__(self) -> str:
        return self.recruitment_id
