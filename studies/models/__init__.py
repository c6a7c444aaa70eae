from studies.models.event import Event, Stream
from studies.models.grading import Mark, Review
from studies.models.outage import Heartbeat, Outage
from studies.models.run import Answer, Draft, PersonalLink, Run, RunStep, SavedPaper
from studies.models.study import Pin, Study, Version
from studies.models.team import AuditEntry, Invitation, Membership, Role

__all__ = [
    "Answer",
    "AuditEntry",
    "Draft",
    "Event",
    "Heartbeat",
    "Invitation",
    "Mark",
    "Membership",
    "Outage",
    "PersonalLink",
    "Pin",
    "Review",
    "Role",
    "Run",
    "RunStep",
    "SavedPaper",
    "Stream",
    "Study",
    "Version",
]
