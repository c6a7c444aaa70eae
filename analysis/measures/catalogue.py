"""Every measure of a study: its name, meaning, family, and where it does not apply."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from analysis.stats.results import PRIMARY, Measure
from studies.definition.questionnaire import Item, Questionnaire
from studies.definition.schema import Definition

OUTCOMES = "other outcomes"
BEHAVIOUR = "search behaviour"
IDLE_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    measure: Measure
    meaning: str
    not_for_systems: tuple[str, ...] = ()
    not_for_tasks: tuple[str, ...] = ()
    is_item: bool = False

    def applies(self, system: str, task: str) -> bool:
        return system not in self.not_for_systems and task not in self.not_for_tasks


FROM_THE_LOG = {
    "queries": ("Queries", "Different queries typed. A reload or a step back is not a query."),
    "feedback_rounds": ("Feedback rounds", "Rankings made from a new set of ticks."),
    "papers_seen": ("Papers seen", "Different papers that were on screen, opened or saved."),
    "papers_opened": ("Papers opened", "Different papers whose abstract or page was opened."),
    "papers_saved": ("Papers saved", "Papers on the reading list when the search ended."),
    "time_to_first_save": (
        "Time to first save (s)",
        "Seconds from the start of the search to the first save. Missing if nothing was saved.",
    ),
    "active_time": (
        "Active time (s)",
        f"Seconds from each action to the next, counting at most {IDLE_SECONDS} for any pause "
        "and nothing while the tab was hidden.",
    ),
    "depth": ("Depth", "The deepest rank that was on screen. Missing if no result was."),
    "topics_covered": (
        "Topics covered",
        "Different main topics among the papers opened or saved, by one model for all systems.",
    ),
}
FROM_JUDGMENTS = {
    "precision": (
        "Precision",
        "The share of relevant papers among the saved ones that have a judgment. "
        "Missing if none has.",
    ),
    "recall": ("Recall", "The share of the task’s relevant papers that were saved."),
    "papers_unjudged": ("Unjudged papers saved", "Saved papers that have no relevance judgment."),
}
SCORINGS = {
    "mean": "The mean of {} items",
    "sum": "The sum of {} items",
    "percent": "The mean of {} items, put on a scale from 0 to 100",
}


def catalogue(definition: Definition) -> dict[str, Entry]:
    """By name: the primary measures first, and the questionnaires' single items last."""
    repeated = definition.repeated_questionnaires
    entries = [
        *(entry for questionnaire in repeated for entry in _scores(questionnaire)),
        *_grade(definition),
        *_judged(definition),
        *_logged(definition),
        *(_item(each, item) for each in repeated for item in compared_items(each)),
    ]
    by_name = {entry.measure.name: entry for entry in entries}
    primary = {
        name: replace(by_name[name], measure=replace(by_name[name].measure, family=PRIMARY))
        for name in definition.primary
        if name in by_name
    }
    return primary | {name: entry for name, entry in by_name.items() if name not in primary}


def compared_items(questionnaire: Questionnaire) -> list[Item]:
    return [item for item in questionnaire.items if item.is_numeric and item.expect is None]


def score_name(questionnaire: Questionnaire, subscale: str | None) -> str:
    return f"{questionnaire.id}.{subscale}" if subscale else questionnaire.id


def item_name(questionnaire: Questionnaire, item: Item) -> str:
    return f"{questionnaire.id}:{item.id}"


def scales(questionnaire: Questionnaire) -> list[str | None]:
    """None for the whole questionnaire, then its subscales. Empty if it is not scored."""
    return [None, *questionnaire.subscales] if questionnaire.scored_items() else []


def _scores(questionnaire: Questionnaire) -> Iterator[Entry]:
    for subscale in scales(questionnaire):
        items = questionnaire.scored_items(subscale)
        meaning = SCORINGS[questionnaire.scoring].format(len(items))
        if mirrored := sum(item.reversed for item in items):
            meaning += f", with {mirrored} of them reversed"
        label = f"{questionnaire.label} {subscale}" if subscale else questionnaire.label
        name = score_name(questionnaire, subscale)
        measure = Measure(name, label, OUTCOMES, questionnaire.higher_is_better)
        yield Entry(measure, f"{meaning}. Missing unless all were answered.")


def _item(questionnaire: Questionnaire, item: Item) -> Entry:
    is_scored = item in questionnaire.scored_items()
    measure = Measure(
        item_name(questionnaire, item),
        f"{questionnaire.label} {item.id}",
        family=f"{questionnaire.id} items",
        higher_is_better=questionnaire.higher_is_better != item.reversed if is_scored else None,
    )
    return Entry(measure, f"As answered, never reversed: {item.text}", is_item=True)


def _grade(definition: Definition) -> Iterator[Entry]:
    if "grade" not in definition.measures:
        return
    rules = definition.grading
    blank = {
        "lowest": "gets the lowest mark",
        "skip": "is left out",
        "missing": "leaves the task without a grade",
    }[rules.blanks]
    meaning = (
        f"The weighted {rules.questions} over the task’s questions of the graders’ {rules.graders} "
        f"mark (marks run from 1 to 5). A blank answer {blank}."
    )
    yield Entry(Measure("grade", "Answer grade", OUTCOMES, True), meaning)


def _judged(definition: Definition) -> Iterator[Entry]:
    if "precision" not in definition.measures:
        return
    unjudged = tuple(task.id for task in definition.tasks if not task.judgments)
    for name, (label, meaning) in FROM_JUDGMENTS.items():
        is_outcome = name != "papers_unjudged"
        measure = Measure(name, label, OUTCOMES if is_outcome else BEHAVIOUR, is_outcome or None)
        yield Entry(measure, meaning, not_for_tasks=unjudged)


def _logged(definition: Definition) -> Iterator[Entry]:
    systems = definition.systems
    cannot = {"feedback_rounds": tuple(s.id for s in systems if not s.search.takes_feedback)}
    for name, (label, meaning) in FROM_THE_LOG.items():
        yield Entry(Measure(name, label, BEHAVIOUR), meaning, cannot.get(name, ()))
