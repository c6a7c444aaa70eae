"""The builder's pages, and which part of the definition each of them edits."""

from collections.abc import Callable
from dataclasses import dataclass

from studies.definition.base import Location, Problem
from studies.definition.schema import Definition
from studies.researcher.builder import experiment_forms as experiment
from studies.researcher.builder import participant_forms as participants
from studies.researcher.builder.inputs import Data, Model
from studies.researcher.builder.layout import Parts, keys_of

FORMS: dict[str, Callable[[Definition], Parts]] = {
    "basics": experiment.basics,
    "systems": experiment.systems,
    "tasks": experiment.tasks,
    "steps": experiment.steps,
    "measures": experiment.measures,
    "screening": participants.screening,
    "consent": participants.consent,
    "recruitment": participants.recruitment,
}


@dataclass(frozen=True)
class Topic:
    """An entry in the builder's menu. `keys` are the definition's fields that it covers."""

    name: str
    title: str
    keys: tuple[str, ...]
    lead: str


MENU = (
    Topic(
        "basics",
        "Basics",
        ("slug", "title", "notes", "language", "collection", "design", "seed"),
        "What the study is called, which papers people search, and who meets which system.",
    ),
    Topic(
        "systems",
        "Systems",
        ("systems",),
        "The two to six search systems to compare. Two may be variants of one kind.",
    ),
    Topic(
        "tasks",
        "Tasks",
        ("tasks",),
        "What people search for, and the questions that they answer afterwards. Within "
        "subjects, there are as many tasks as systems.",
    ),
    Topic(
        "questionnaires",
        "Questionnaires",
        ("questionnaires",),
        "Write your own, or use a published one. A questionnaire is asked once a step names it.",
    ),
    Topic(
        "steps",
        "Steps",
        ("steps",),
        "What a participant does, in order. Consent always comes first and the debrief last.",
    ),
    Topic(
        "screening",
        "Screening",
        ("screening",),
        "Only people who meet every rule get a place. A rule tests an answer to a questionnaire "
        "that is asked at the start.",
    ),
    Topic(
        "consent",
        "Consent and debrief",
        ("consent", "debrief"),
        "The first and the last thing that participants read. Nothing is recorded before consent.",
    ),
    Topic(
        "measures",
        "Measures",
        ("primary", "grading"),
        "Decide now what will count as the result, before you have seen any data.",
    ),
    Topic(
        "recruitment",
        "Recruitment",
        ("recruitment",),
        "How many people you need, how they arrive, and the codes that they leave with.",
    ),
    Topic(
        "yaml",
        "YAML file",
        (),
        "The same study as one file, to keep under version control or to edit in one go.",
    ),
)
TOPICS = {topic.name: topic for topic in MENU}


def topic_of(location: Location) -> Topic:
    """The page on which a problem at this location is put right."""
    return next((t for t in MENU if location[:1] and location[0] in t.keys), TOPICS["basics"])


class Section:
    """A form over some of the definition's top-level fields."""

    model: Model = Definition

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    def extract(self, whole: Data) -> Data:
        return {key: whole[key] for key in keys_of(self.parts)}

    def merge(self, whole: Data, edited: Data) -> Data:
        return whole | edited

    def own(self, problems: list[Problem]) -> list[Problem]:
        """The definition's problems that lie in this form, located from the form's top."""
        keys = keys_of(self.parts)
        return [problem for problem in problems if problem.location and problem.location[0] in keys]
