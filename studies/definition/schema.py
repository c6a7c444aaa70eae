"""The fields of a study. docs/reference/definition.md describes each for researchers."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from search.systems.settings import SystemSettings
from studies.definition.base import AnyCase, Filled, Id, Line, Markdown, Part, UniqueIds
from studies.definition.questionnaire import Questionnaire

MAX_SYSTEMS = 6
LOWEST_GRADE, HIGHEST_GRADE = 1, 5

StepKind = Literal["text", "questionnaire", "explanation", "practice", "search", "answers"]
Channel = Literal["link", "invitation", "prolific", "lab"]
Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{0,64}$")]

GRADE_MEASURE = "grade"
JUDGED_MEASURES = ("precision", "recall")
LOG_MEASURES = (
    "queries",
    "feedback_rounds",
    "papers_seen",
    "papers_opened",
    "papers_saved",
    "time_to_first_save",
    "active_time",
    "depth",
    "topics_covered",
)


def read_judgments(value: Any) -> Any:
    """Accept TREC qrels lines (`topic iteration paper grade`) of one topic for a mapping."""
    if not isinstance(value, str):
        return value

    judgments, topics = {}, set()
    for number, line in enumerate(value.splitlines(), start=1):
        match line.split():
            case []:
                continue
            case [topic, _, paper, grade] if grade.removeprefix("-").isdecimal():
                topics.add(topic)
                judgments[paper] = int(grade)
            case _:
                raise ValueError(f"judgment {number} is not “topic 0 paper grade”: {line[:60]}")
    if len(topics) > 1:
        raise ValueError(f"these judgments cover {len(topics)} topics; keep only this task's lines")
    return judgments


def _search_settings(value: Any) -> Any:
    """`search: keyword` is short for `search: {kind: keyword}`."""
    settings = {"kind": value} if isinstance(value, str) else value
    if isinstance(settings, dict) and isinstance(settings.get("kind"), str):
        settings = settings | {"kind": settings["kind"].lower()}
    if isinstance(settings, dict) and isinstance(settings.get("feedback"), list):
        settings = settings | {"feedback": [str(kind).lower() for kind in settings["feedback"]]}
    return settings


class System(Part):
    id: Id = Field(description="Names the system in reports. Participants never see it.")
    search: Annotated[SystemSettings, BeforeValidator(_search_settings)] = Field(
        default_factory=lambda: SystemSettings.model_validate({})
    )
    model: int | None = Field(
        default=None,
        ge=1,
        lt=2**31,
        description="A model's number. Default: the collection's latest when the study opens.",
    )
    explanation: Markdown = Field(default="", description="How to use it, told to participants.")


class Question(Part):
    id: Id
    text: Annotated[Line, Filled]
    rubric: Markdown = Field(default="", description="For graders; adds to the task's rubric.")
    weight: float = Field(default=1, gt=0, le=100)


class Task(Part):
    id: Id
    title: Annotated[Line, Filled]
    text: Markdown = ""
    keywords: tuple[Line, ...] = Field(
        default=(),
        max_length=100,
        description="What the task is about, to flag searches far from it.",
    )
    questions: Annotated[tuple[Question, ...], UniqueIds] = Field(default=(), max_length=50)
    rubric: Markdown = Field(default="", description="How graders mark an answer from 1 to 5.")
    judgments: Annotated[dict[Line, int], BeforeValidator(read_judgments)] = Field(
        default={}, max_length=20_000, description="Paper id to relevance; above 0 is relevant."
    )


class Step(Part):
    kind: Annotated[StepKind, AnyCase]
    questionnaire: Id | None = None
    minutes: float | None = Field(default=None, gt=0, le=600, description="The time limit, if any.")
    title: Line = ""
    text: Markdown = ""


Steps = Annotated[tuple[Step, ...], Field(max_length=50)]


class Procedure(Part):
    """Consent comes first and the debrief last; these are the steps between."""

    before: Steps = Field(default=(), description="Once, before the participant gets a place.")
    each: Steps = Field(default=(Step(kind="search"),), description="For each system and its task.")
    after: Steps = Field(default=(), description="Once, at the end.")

    @property
    def all(self) -> tuple[Step, ...]:
        return self.before + self.each + self.after


class ConsentOption(Part):
    """Something that a participant may decline and still take part.

    The option with the id `sharing` decides who is in the public replication bundle.
    """

    id: Id
    text: Annotated[Line, Filled]


class Consent(Part):
    text: Annotated[Markdown, Filled]
    options: Annotated[tuple[ConsentOption, ...], UniqueIds] = Field(default=(), max_length=20)


class ScreeningRule(Part):
    """Only people whose answer is within the bounds, or among `accept`, go on."""

    questionnaire: Id
    item: Id
    min: float | None = None
    max: float | None = None
    accept: tuple[Line, ...] = Field(default=(), max_length=300)

    def admits(self, number: float | None, text: str) -> bool:
        if self.accept:
            return text.strip().casefold() in (answer.casefold() for answer in self.accept)
        if number is None:
            return False
        return (self.min is None or number >= self.min) and (self.max is None or number <= self.max)


class Codes(Part):
    """A completion code for each way out. An empty one is generated."""

    completed: Code = ""
    screened_out: Code = ""
    no_consent: Code = ""
    full: Code = ""
    withdrawn: Code = ""


class Recruitment(Part):
    target: int = Field(default=24, ge=1, le=100_000, description="Completed runs wanted.")
    channels: tuple[Annotated[Channel, AnyCase], ...] = Field(
        default=("link", "invitation", "lab"), min_length=1, max_length=4
    )
    idle_minutes: float = Field(
        default=60,
        ge=1,
        le=100_000,
        description="A place is freed after this long without activity.",
    )
    require_desktop: bool = False
    codes: Codes = Codes()


class Grading(Part):
    """Graders' marks combine into one for each answer, and those into the task's `grade`."""

    graders: Annotated[Literal["mean", "median"], AnyCase] = "mean"
    questions: Annotated[Literal["mean", "sum"], AnyCase] = Field(
        default="mean", description="Either way, weighted by each question's weight."
    )
    blanks: Annotated[Literal["lowest", "skip", "missing"], AnyCase] = Field(
        default="lowest",
        description="A blank answer gets mark 1, is left out, or leaves the task without a grade.",
    )


class Definition(Part):
    """Each field is valid; `checks.problems` tells whether they make a study that can run."""

    slug: Id
    title: Annotated[Line, Filled] = Field(description="Participants see it.")
    notes: Markdown = Field(default="", description="For researchers only.")
    language: str = Field(default="en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$")
    collection: Annotated[Line, Filled]
    design: Annotated[Literal["within", "between"], AnyCase] = "within"
    seed: int = Field(
        default=1, ge=0, lt=2**63, description="Breaks ties between equally empty sequences."
    )
    recruitment: Recruitment = Recruitment()
    consent: Consent
    systems: Annotated[tuple[System, ...], UniqueIds] = Field(default=(), max_length=MAX_SYSTEMS)
    tasks: Annotated[tuple[Task, ...], UniqueIds] = Field(default=(), max_length=MAX_SYSTEMS)
    steps: Procedure = Procedure()
    questionnaires: Annotated[tuple[Questionnaire, ...], UniqueIds] = Field(
        default=(),
        max_length=50,
        description="The study's own. A frozen version holds all that it uses.",
    )
    screening: tuple[ScreeningRule, ...] = Field(default=(), max_length=50)
    grading: Grading = Grading()
    primary: tuple[Annotated[Line, AnyCase], ...] = Field(
        default=(), max_length=20, description="The measures that drive the report's headline."
    )
    debrief: Markdown = ""

    def system(self, system_id: str) -> System:
        return {system.id: system for system in self.systems}[system_id]

    def task(self, task_id: str) -> Task:
        return {task.id: task for task in self.tasks}[task_id]

    def questionnaire(self, questionnaire_id: str) -> Questionnaire:
        """One of `questionnaires`. For a draft, call `standard.with_standard` first."""
        return {own.id: own for own in self.questionnaires}[questionnaire_id]

    @property
    def repeated_questionnaires(self) -> list[Questionnaire]:
        """Those answered about each system, in order: their scores are measures."""
        own = {questionnaire.id: questionnaire for questionnaire in self.questionnaires}
        return [own[step.questionnaire] for step in self.steps.each if step.questionnaire in own]

    @property
    def measures(self) -> list[str]:
        """What `primary` can name: `sus`, `sus.subscale`, `grade`, `queries` and so on.

        For a draft, call `standard.with_standard` first.
        """
        names = []
        for questionnaire in self.repeated_questionnaires:
            if questionnaire.scored_items():
                names.append(questionnaire.id)
                names += [f"{questionnaire.id}.{part}" for part in questionnaire.subscales]
        if any(step.kind == "answers" for step in self.steps.each):
            names.append(GRADE_MEASURE)
        if any(task.judgments for task in self.tasks):
            names += JUDGED_MEASURES
        return [*names, *LOG_MEASURES]

    def as_data(self) -> dict[str, Any]:
        """Every field as JSON, defaults included, so that a later default cannot alter it."""
        return self.model_dump(mode="json")
