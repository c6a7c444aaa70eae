"""The form for one of a study's own questionnaires."""

from dataclasses import replace

from studies.definition.base import Problem
from studies.definition.questionnaire import Questionnaire
from studies.researcher.builder.experiment_forms import MARKDOWN, SHORT_NAME
from studies.researcher.builder.inputs import Data, Input, Labels
from studies.researcher.builder.layout import Group, Repeat
from studies.researcher.builder.sections import Section

BLANK: Data = {"items": [{"id": "item-1"}]}

_KINDS = {"likert": "Rating (Likert)", "choice": "Choice", "number": "Number", "text": "Free text"}
_SCORING = {
    "mean": "The mean of the ratings",
    "sum": "The sum of the ratings",
    "percent": "The mean, mapped onto 0 to 100",
    "none": "No score",
}

_SCALE = (
    Input("min", "From", short=True),
    Input("max", "To", short=True),
    Input("step", "In steps of", short=True),
    Labels("labels", "Labels", "One on each line: two for the ends, or one for every point."),
)
_DETAILS = (
    Input("id", "Short name", "", short=True),
    Input("subscale", "Subscale", "Each name gets a score.", kinds=("likert",), short=True),
    Input("expect", "Attention check: right answer", "Such an item is never scored.", short=True),
    Input("required", "An answer is required"),
    Input("reversed", "Reverse it before scoring", "", kinds=("likert",)),
    Group(_SCALE, key="scale", switch="Give this item its own scale", kinds=("likert",)),
)
_ITEM = (
    Input("text", "Question or statement"),
    Input("kind", "Kind of answer", choices=_KINDS, short=True),
    Input("options", "Options", "One on each line.", kinds=("choice",)),
    Input("min", "Lowest answer", "Optional.", kinds=("number",), short=True),
    Input("max", "Highest answer", "Optional.", kinds=("number",), short=True),
    Group(_DETAILS, "Name, scoring and checks", folded=True),
)
_REPORTING = (
    Input("name", "Name in reports", "Default: the title.", short=True),
    Input("scoring", "Score", "", choices=_SCORING, short=True),
    Input("higher_is_better", "A higher score is better"),
    Input("citation", "Citation", "If it has been published."),
)
_PARTS = (
    Input("title", "Title", short=True),
    Input("id", "Short name", SHORT_NAME, short=True),
    Input("text", "Introduction", MARKDOWN),
    Group(_SCALE, "Rating scale", key="scale", folded=True),
    Group(_REPORTING, "Scoring and citation", folded=True),
    Repeat("items", "item", _ITEM, "Items"),
)


class QuestionnaireSection(Section):
    """Edits the questionnaire with this id. If the study has none, saving adds it."""

    model = Questionnaire

    def __init__(self, questionnaire_id: str) -> None:
        super().__init__(_PARTS)
        self._id = questionnaire_id
        self._index = -1

    def extract(self, whole: Data) -> Data:
        own = whole["questionnaires"]
        self._index = next((i for i, q in enumerate(own) if q["id"] == self._id), len(own))
        return own[self._index] if self._index < len(own) else {}

    def merge(self, whole: Data, edited: Data) -> Data:
        if self.extract(whole):
            whole = _renamed(whole, self._id, edited["id"].strip().lower())
        own = whole["questionnaires"]
        return whole | {"questionnaires": [*own[: self._index], edited, *own[self._index + 1 :]]}

    def own(self, problems: list[Problem]) -> list[Problem]:
        here = [p for p in problems if p.location[:2] == ("questionnaires", self._index)]
        return [replace(problem, location=problem.location[2:]) for problem in here]


def _renamed(whole: Data, old: str, new: str) -> Data:
    """Steps, screening rules and primary measures follow a questionnaire to its new name."""

    def follow(entries: list[Data]) -> list[Data]:
        return [e | {"questionnaire": new} if e["questionnaire"] == old else e for e in entries]

    measures = (name.partition(".") for name in whole["primary"])
    return whole | {
        "steps": {phase: follow(steps) for phase, steps in whole["steps"].items()},
        "screening": follow(whole["screening"]),
        "primary": [f"{new if head == old else head}{dot}{rest}" for head, dot, rest in measures],
    }
