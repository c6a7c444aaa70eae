"""What a participant was asked in a step, and what they gave."""

from dataclasses import dataclass

from studies.models import RunStep
from studies.researcher.builder.inputs import as_typed
from studies.researcher.timeline import paper_title
from studies.runs.answers import NOTES


@dataclass(frozen=True)
class Reply:
    item: str
    question: str
    answer: str
    remark: str = ""


def transcript(step: RunStep) -> list[Reply]:
    """The answers of a step that has ended; until then, the drafts."""
    if step.started_at is None:
        return []
    if step.kind == "search":
        return _search_replies(step)

    answers = {answer.item: answer for answer in step.answers.all()}
    drafts = {draft.item: draft.text for draft in step.drafts.all()}
    replies = []
    for item, (question, scale) in _questions(step).items():
        if step.ended_at and (answer := answers.get(item)):
            text, remark = answer.text or as_typed(answer.number), "arrived late" * answer.late
        else:
            text, remark = drafts.get(item, ""), "draft"
        replies.append(Reply(item, question, text, ", ".join(filter(None, [scale, remark]))))
    return replies


def _questions(step: RunStep) -> dict[str, tuple[str, str]]:
    """By item: its text, and what its scale's ends mean."""
    definition = step.run.definition
    if step.kind == "answers":
        return {
            question.id: (question.text, "") for question in definition.task(step.task).questions
        }
    if step.kind != "questionnaire":
        return {}

    questionnaire = definition.questionnaire(step.questionnaire)
    questions = {}
    for item in questionnaire.items:
        scale = questionnaire.scale_of(item)
        ends = f"{scale.min} {scale.labels[0]} to {scale.max} {scale.labels[-1]}"
        questions[item.id] = (item.text, ends if item.kind == "likert" else "")
    return questions


def _search_replies(step: RunStep) -> list[Reply]:
    saved = "\n".join(paper_title(step, entry.paper) for entry in step.saved_papers.all())
    draft = next((draft.text for draft in step.drafts.all() if draft.item == NOTES), "")
    return [
        Reply("saved", "Saved papers", saved),
        Reply(NOTES, "Notes", step.notes if step.ended_at else draft),
    ]
