"""Each kind of anomaly, with the evidence that lets a researcher judge it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from textwrap import shorten

from analysis.anomalies.subject import Subject
from analysis.dataset import Dataset
from analysis.measures.log import SearchLog
from analysis.records import Participant, StepRecord
from search.state import Tick
from studies.definition.questionnaire import Questionnaire
from studies.log.gaps import log_gaps

STRAIGHT_LINE_ITEMS = 5
SECONDS_AN_ITEM = 2
SHORTEST_SEARCH_SECONDS = 30
SHORTEST_SHARE_OF_LIMIT = 0.1
EXAMPLES = 3

Finding = tuple[str, str]


@dataclass(frozen=True)
class Flag:
    participant: str
    kind: str
    evidence: str


def find_flags(dataset: Dataset) -> list[Flag]:
    """For everyone who was given a sequence, whether or not they finished."""

    @cache
    def subject_of(system: str, task: str) -> Subject | None:
        model = dataset.pins[system].topic_model
        return Subject(dataset.definition.task(task), model) if model else None

    gaps = log_gaps(dataset.selection.runs)
    flags = []
    for person in dataset.participants:
        if person.sequence:
            findings = list(_in_steps(person, dataset, subject_of))
            if gaps[person.run.pk]:
                findings.append(("gap in the log", f"{gaps[person.run.pk]}."))
            flags += [Flag(person.label, *finding) for finding in findings]
    return flags


def _in_steps(
    person: Participant, dataset: Dataset, subject_of: Callable[[str, str], Subject | None]
) -> Iterator[Finding]:
    for record in person.records:
        step = record.step
        if log := dataset.logs.get(step.pk):
            findings = [
                *_in_search(record, log),
                *_far_off(log, subject_of(step.system, step.task)),
            ]
        elif step.questionnaire and step.ended_at:
            questionnaire = person.definition.questionnaire(step.questionnaire)
            findings = list(_in_questionnaire(record, questionnaire))
        else:
            continue

        place = f"Period {step.period} ({step.task}): " if step.period else ""
        yield from ((kind, place + evidence) for kind, evidence in findings)


def _in_search(record: StepRecord, log: SearchLog) -> Iterator[Finding]:
    seconds, limit = record.seconds or 0, record.step.seconds
    if not log.has_interaction:
        yield "no interaction", f"no query, tick, opening or save in {seconds:.0f} s of searching."

    shortest = limit * SHORTEST_SHARE_OF_LIMIT if limit else SHORTEST_SEARCH_SECONDS
    if seconds < shortest and not record.step.timed_out:
        allowed = f", of {limit:.0f} s allowed" if limit else ""
        yield "speeding", f"the search was ended after {seconds:.0f} s{allowed}."


def _far_off(log: SearchLog, subject: Subject | None) -> Iterator[Finding]:
    if subject is None or not subject.is_known:
        return

    queries = list(dict.fromkeys(log.queries))
    far_queries = [query for query in queries if not subject.is_near_query(query)]
    if evidence := _mostly_far("queries", far_queries, len(queries)):
        yield "off-topic queries", evidence

    ticks = [tick for tick in map(Tick.parse, dict.fromkeys(log.ticks)) if tick and tick.more]
    far_ticks = [f"{tick.kind} {tick.value}" for tick in ticks if not subject.is_near_tick(tick)]
    if evidence := _mostly_far("ticks", far_ticks, len(ticks)):
        yield "off-topic ticks", evidence


def _mostly_far(things: str, far: list[str], total: int) -> str:
    if 2 * len(far) <= total:
        return ""
    examples = ", ".join(f"“{shorten(text, 60, placeholder='…')}”" for text in far[:EXAMPLES])
    return f"{things} far from the task’s topics: {len(far)} of {total}, such as {examples}."


def _in_questionnaire(record: StepRecord, questionnaire: Questionnaire) -> Iterator[Finding]:
    name, numbers = questionnaire.label, record.numbers
    rated = [i for i in questionnaire.items if i.is_scored and numbers.get(i.id) is not None]
    if len(rated) >= STRAIGHT_LINE_ITEMS and len({numbers[item.id] for item in rated}) == 1:
        evidence = f"all {len(rated)} items of {name} were answered {numbers[rated[0].id]:g}"
        if mirrored := sum(item.reversed for item in rated):
            evidence += f", though {mirrored} are worded the other way round"
        yield "straight-lining", f"{evidence}."

    answered = sum(r.number is not None or bool(r.text) for r in record.replies.values())
    seconds = record.seconds
    if seconds is not None and seconds < answered * SECONDS_AN_ITEM and not record.step.timed_out:
        yield "speeding", f"{answered} items of {name} were answered in {seconds:.0f} s."

    for item in questionnaire.items:
        number, text, _ = record.replies.get(item.id, (None, "", False))
        if not item.passes(number, text):
            given = shorten(text, 60, placeholder="…") if number is None else f"{number:g}"
            got = f"“{given}”" if given else "no answer"
            yield "failed attention check", f"“{item.text}” expects “{item.expect}” and got {got}."
