"""What researchers' pages call the values of a definition."""

from studies.definition.schema import Definition, Step
from studies.models import RunStep

DESIGNS = {
    "within": "Within subjects: everyone uses every system",
    "between": "Between subjects: everyone uses one system",
}
SYSTEM_KINDS = {
    "topics": "Topic search",
    "topics-classic": "Classic topic search, as in the thesis",
    "keyword": "Keyword search, best match first",
    "keyword-newest": "Keyword search, newest first",
    "outside": "Your own search service",
}
STEP_KINDS = {
    "explanation": "Explanation of the system",
    "practice": "Practice",
    "search": "Search",
    "answers": "Answers",
    "questionnaire": "Questionnaire",
    "text": "Text to read",
}
CHANNELS = {
    "link": "An open link",
    "invitation": "Personal links",
    "prolific": "Prolific",
    "lab": "A shared computer in the lab",
}
WAYS_OUT = {
    "completed": "Completed",
    "screened_out": "Screened out",
    "no_consent": "No consent",
    "full": "Study full",
    "withdrawn": "Withdrawn",
}
ACTIONS = {
    "study.create": "Created the study",
    "study.edit": "Edited the draft",
    "study.open": "Opened a version",
    "study.pause": "Paused the study",
    "study.resume": "Resumed the study",
    "study.close": "Closed the study",
    "study.copy": "Copied the study",
    "study.invite_participants": "Made personal links",
    "study.purge_ids": "Purged recruitment ids",
    "pilot.start": "Started a pilot",
    "pilot.stop": "Ended the pilot",
    "simulation.delete": "Deleted the simulated runs",
    "run.exclude": "Excluded",
    "run.include": "Undid the exclusion of",
    "run.grant_time": "Granted time to",
    "run.interview": "Wrote interview notes on",
    "run.withdraw": "Erased the data of",
    "payment.mark": "Marked runs as paid",
    "payment.unmark": "Marked runs as unpaid",
    "export.payments": "Downloaded the payment list",
    "export.links": "Downloaded the personal links",
    "export.definition": "Downloaded the definition",
    "answer.redact": "Redacted an answer",
    "answer.settle": "Settled a disagreement",
    "study.simulate": "Simulated participants",
    "report.look": "Looked at the results while recruiting",
    "report.view": "Made the report",
    "data.export": "Exported data",
    "team.invite": "Made an invitation",
    "team.revoke": "Revoked an invitation",
    "team.join": "Joined the team",
    "team.role": "Changed a member's role",
    "team.remove": "Removed a member",
}


def measure_labels(definition: Definition) -> dict[str, str]:
    questionnaires = {q.id: q.label for q in definition.repeated_questionnaires}
    labels = {}
    for name in definition.measures:
        head, _, subscale = name.partition(".")
        label = questionnaires.get(head) or head.replace("_", " ").capitalize()
        labels[name] = f"{label}: {subscale}" if subscale else label
    return labels


def step_name(step: RunStep | Step) -> str:
    return f"Questionnaire: {step.questionnaire}" if step.questionnaire else STEP_KINDS[step.kind]


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return f"{rest} s"
    return f"{minutes} min {rest} s" if rest else f"{minutes} min"
