from studies.models.event import Event, Stream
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
    "Membership",
    "Outage",
    "PersonalLink",
    "Pin",
    "Role",
    "Run",
    "RunStep",
    "SavedPaper",
    "Stream",
    "Study",
    "Version",
]
