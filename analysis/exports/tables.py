"""The long tables of an export: a row for each participant, measure, answer, mark or paper."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from analysis.anomalies.flags import Flag
from analysis.dataset import Dataset
from analysis.exports.table import Cell, Column, Table
from analysis.questions import questions, replies_of
from analysis.records import Participant
from studies.models import Mark, RunStep

PARTICIPANT = Column("participant", "The participant’s pseudonym")
SYSTEM = Column("system", "The system’s id")
TASK = Column("task", "The task’s id")
PERIOD = Column("period", "1 for the participant’s first task, 2 for the second, …", "number")
SEQUENCE = Column("sequence", "The number of the sequence that was assigned", "number")
PLACE = (PARTICIPANT, SYSTEM, TASK, PERIOD)


def _yes_no(name: str, label: str) -> Column:
    return Column(name, label, "number", {0: "no", 1: "yes"})


def participant_table(dataset: Dataset, flags: Sequence[Flag], with_ids: bool) -> Table:
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for flag in flags:
        kinds[flag.participant][flag.kind] = None
    columns = [
        PARTICIPANT,
        Column(
            "status",
            "completed, active, idle (dropped out), screening, screened_out, "
            "no_consent, full or withdrawn",
        ),
        SEQUENCE,
        Column("order", "The sequence’s systems and tasks, in order"),
        _yes_no("analysed", "Completed, and neither excluded nor surplus"),
        _yes_no("surplus", "Came back after their place was refilled"),
        _yes_no("excluded", "Excluded by a researcher"),
        Column("exclusion_reason", "The researcher’s reason", is_private=True),
        Column("flags", "The kinds of anomaly that were flagged"),
        Column("consent_options", "The optional parts of the consent that were agreed to"),
        Column("cohort", "The cohort’s number", "number"),
        Column("version", "The version of the study that was seen", "number"),
        Column("channel", "How the participant was recruited", is_private=True),
        Column("consented_at", "When consent was given, in UTC", is_private=True),
        Column("finished_at", "When the run ended, in UTC", is_private=True),
        Column("minutes", "From consent to the end, or to the last activity", "number"),
        Column("interview", "The researcher’s notes of the interview", is_private=True),
    ]
    rows = [_participant_row(p, "; ".join(kinds[p.label])) for p in dataset.participants]
    if with_ids:
        columns.append(Column("recruitment_id", "The id used to recruit them", is_private=True))
        for row, person in zip(rows, dataset.participants, strict=True):
            row.append(person.run.recruitment_id)
    return Table("participants", "Everyone who was asked for consent.", columns, rows)


def _participant_row(person: Participant, flags: str) -> list[Cell]:
    run = person.run
    return [
        *(person.label, run.status, run.sequence, str(person.sequence or "")),
        *map(int, (run.is_included, run.surplus, run.excluded_at is not None)),
        run.exclusion_reason,
        flags,
        "; ".join(option for option, agreed in run.consent_options.items() if agreed),
        *(run.cohort, person.version, run.channel),
        *(_time(run.consented_at), _time(run.finished_at)),
        None if run.minutes is None else round(run.minutes, 2),
        run.interview,
    ]


def tidy_tables(dataset: Dataset) -> list[Table]:
    """Those left out have their own table, so that a forgotten filter cannot bring them in."""
    columns = [
        *PLACE,
        Column("measure", "The measure’s name: see the codebook"),
        Column("value", "The measure’s value; empty if there is none", "number"),
        Column("absence", "Why there is no value: missing, or not applicable"),
    ]
    others = [person for person in dataset.participants if not person.run.is_included]
    return [
        Table(
            "tidy", "Every measure of the analysed runs.", columns, dataset.rows(dataset.included)
        ),
        Table(
            "tidy_left_out",
            "The same for runs that are excluded, surplus or unfinished.",
            columns,
            dataset.rows(others),
        ),
    ]


def answer_table(dataset: Dataset) -> Table:
    columns = [
        *PLACE,
        Column("phase", "before, each (once for each task) or after"),
        Column("questionnaire", "The questionnaire’s id; empty for a task’s own question"),
        Column("item", "The item’s or question’s id"),
        Column("number", "A Likert or number answer, as given and never reversed", "number"),
        Column("choice", "The option that was chosen"),
        Column("text", "What was written", is_private=True),
        _yes_no("late", "Typed in time, but delivered after the deadline"),
    ]
    choices = {q.key for q in questions(dataset.definition) if q.item and q.item.kind == "choice"}
    rows = [
        (
            *_place(person, step),
            *(key.phase, key.questionnaire, key.item, reply.number),
            *((reply.text, "") if key in choices else ("", reply.text)),
            int(reply.late),
        )
        for person in dataset.participants
        for key, step, reply in replies_of(person)
    ]
    return Table("answers", "Every answer of every run. A blank is an empty cell.", columns, rows)


def mark_table(dataset: Dataset) -> Table:
    columns = [
        *PLACE,
        Column("item", "The question’s id"),
        Column("grader", "The grader’s number, in order of their first mark", "number"),
        Column("first_mark", "The grader’s first mark, on which agreement is computed", "number"),
        Column("mark", "The grader’s mark now", "number"),
        Column("settled", "An owner’s mark, which replaces the graders’", "number"),
    ]
    places = {r.step.pk: _place(p, r.step) for p in dataset.participants for r in p.records}
    marks = Mark.objects.filter(answer__step__run__in=dataset.selection.runs).order_by("pk")
    fields = "answer__step", "answer__item", "grader", "first", "value", "answer__review__settled"
    graders: dict[int, int] = {}
    rows = [
        (*places[step], item, graders.setdefault(grader, len(graders) + 1), *values)
        for step, item, grader, *values in marks.values_list(*fields)
        if step in places
    ]
    return Table("marks", "Each grader’s mark for each answer.", columns, rows)


def step_table(dataset: Dataset) -> Table:
    columns = [
        *PLACE,
        Column("step", "The step’s position in the run", "number"),
        Column("kind", "The kind of step, or the id of its questionnaire"),
        Column("started_at", "When it began, in UTC", is_private=True),
        Column("seconds", "How long it took; empty if it did not end", "number"),
        _yes_no("timed_out", "Ended by its time limit"),
        Column("lost_seconds", "Time lost to an outage or a lost connection", "number"),
        Column("granted_seconds", "Time given back by a researcher", "number"),
        Column("notes", "The participant’s notes", is_private=True),
    ]
    rows = [
        (
            *_place(person, step := record.step),
            *(step.position, step.questionnaire or step.kind, _time(step.started_at)),
            *(record.seconds, int(step.timed_out), step.lost_seconds, step.granted_seconds),
            step.notes,
        )
        for person in dataset.participants
        for record in person.records
    ]
    return Table("steps", "Every step that was reached.", columns, rows)


def saved_table(dataset: Dataset) -> Table:
    rows = [
        (*_place(person, record.step), paper)
        for person in dataset.participants
        for record in person.records
        if record.step.kind == "search"
        for paper in record.saved
    ]
    columns = [*PLACE, Column("paper", "The paper’s id")]
    return Table("saved_papers", "The reading list at the end of each search.", columns, rows)


def _place(person: Participant, step: RunStep) -> tuple[Cell, ...]:
    return person.label, step.system, step.task, step.period


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
