"""Every measure of one participant's period with one system."""

from collections.abc import Mapping
from functools import cache

from analysis.measures.catalogue import item_name, scales, score_name
from analysis.measures.log import SearchLog, log_measures
from analysis.measures.relevance import Judgments
from analysis.records import Period
from studies.definition.schema import Definition
from studies.models import Pin


class Scorer:
    """`logs` are by step, `grades` by run and task. `pin` gives topics for every system."""

    def __init__(
        self,
        definition: Definition,
        pin: Pin,
        logs: Mapping[int, SearchLog],
        grades: Mapping[tuple[int, str], float | None],
    ) -> None:
        self._questionnaires = definition.repeated_questionnaires
        self._judgments = {task.id: Judgments(task.judgments) for task in definition.tasks}
        self._index = pin.index.open()
        self._model = pin.topic_model.open() if pin.topic_model else None
        self._logs, self._grades = logs, grades
        self._main_topic = cache(self._find_main_topic)

    def measures(self, period: Period) -> dict[str, float | None]:
        """A step that did not end contributes nothing, so its measures are missing."""
        values: dict[str, float | None] = {}
        for questionnaire in self._questionnaires:
            if record := period.ended("questionnaire", questionnaire.id):
                numbers = record.numbers
                for scale in scales(questionnaire):
                    values[score_name(questionnaire, scale)] = questionnaire.score(numbers, scale)
                for item in questionnaire.items:
                    values[item_name(questionnaire, item)] = numbers.get(item.id)

        if answers := period.ended("answers"):
            values["grade"] = self._grades.get((answers.step.run_id, period.task))
        if search := period.ended("search"):
            values |= log_measures(self._logs[search.step.pk], search.saved, self._main_topic)
            values |= self._judgments[period.task].measures(search.saved)
        return values

    def _find_main_topic(self, paper: str) -> int | None:
        doc = self._index.find_id(paper)
        if doc is None or self._model is None:
            return None
        return int(self._model.doc_topic[doc].argmax())
