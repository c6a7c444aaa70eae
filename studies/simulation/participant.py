"""One simulated person's way through the steps, and the answers that they give."""

import random
from datetime import datetime

from studies.definition.questionnaire import Item, Questionnaire
from studies.definition.schema import ScreeningRule
from studies.models import Run, RunStep, Version
from studies.runs import answers, enrolment, flow
from studies.runs.searching import SEARCHING_STEPS
from studies.simulation.browser import Browser
from studies.simulation.searcher import Searcher

_MARK = "(Simulated)"


class Participant:
    def __init__(self, version: Version, chance: random.Random, arrival: datetime) -> None:
        self.version, self.definition, self.chance = version, version.definition, chance
        self.browser = Browser(arrival, chance)
        self.generosity = chance.gauss(0.6, 0.1)
        self.impressions = {system.id: chance.gauss(0, 0.07) for system in self.definition.systems}
        self.findings: list[str] = []

    def take_part(self, *, drops_out: bool) -> Run:
        options = self.definition.consent.options
        agreed = [option.id for option in options if self.chance.random() < 0.8]
        arrival = enrolment.Arrival(channel="simulated")
        run = enrolment.consent(
            self.version, Run.Mode.SIMULATED, arrival, self.browser.now, agreed=agreed
        )

        first_with_place = len(self.definition.steps.before) + 1
        leaves_at = self.chance.randint(first_with_place, flow.planned_length(run))
        while step := flow.start_step(run, run.position, self.browser.now):
            if drops_out and step.position == leaves_at:
                break
            self.browser.load(step)
            given = self._work_on(step)
            self.browser.leave()
            flow.finish_step(run, step.position, self.browser.now, given)
        return run

    def _work_on(self, step: RunStep) -> dict[str, str]:
        if step.kind in SEARCHING_STEPS:
            findings = Searcher(step, self.browser, self.chance).search()
            if step.kind == "practice":
                return {}
            self.findings = findings
            return {answers.NOTES: f"{_MARK} Papers worth using: {len(findings)}."}

        if step.kind == "answers":
            questions = self.definition.task(step.task).questions
            self.browser.wait(50 * len(questions))
            return {question.id: self._answer() for question in questions}

        if step.kind == "questionnaire":
            questionnaire = self.definition.questionnaire(step.questionnaire)
            self.browser.wait(10 + 6 * len(questionnaire.items))
            return {i.id: self._respond(step, questionnaire, i) for i in questionnaire.items}

        self.browser.wait(30)
        return {}

    def _answer(self) -> str:
        return f"{_MARK} {self.chance.choice(self.findings)}" if self.findings else ""

    def _respond(self, step: RunStep, questionnaire: Questionnaire, item: Item) -> str:
        if item.expect is not None:
            return item.expect

        rules = [
            rule
            for rule in self.definition.screening
            if (rule.questionnaire, rule.item) == (questionnaire.id, item.id)
        ]
        if item.kind == "likert":
            return str(self._rate(step, questionnaire, item, rules))
        if item.kind == "number":
            return str(self._number(item, rules))
        choices = [answer for rule in rules for answer in rule.accept] or list(item.options)
        return self.chance.choice(choices or [f"{_MARK} No comment."])

    def _rate(
        self, step: RunStep, questionnaire: Questionnaire, item: Item, rules: list[ScreeningRule]
    ) -> int:
        points = questionnaire.scale_of(item).points
        allowed = [point for point in points if all(rule.admits(point, "") for rule in rules)]
        if rules or not step.system:
            return self.chance.choice(allowed or points)

        liking = self.chance.gauss(self.generosity + self.impressions[step.system], 0.17)
        if item.reversed == questionnaire.higher_is_better:
            liking = 1 - liking
        return points[round(min(1, max(0, liking)) * (len(points) - 1))]

    def _number(self, item: Item, rules: list[ScreeningRule]) -> float:
        lows = [bound for bound in (item.min, *(r.min for r in rules)) if bound is not None]
        highs = [bound for bound in (item.max, *(r.max for r in rules)) if bound is not None]
        low = max(lows, default=min([0, *highs]))
        high = min(highs, default=low + 50)
        return min(high, max(low, round(self.chance.uniform(low, high))))
