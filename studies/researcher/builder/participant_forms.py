"""The forms for who takes part, and on what terms."""

from studies.definition.schema import Definition
from studies.definition.standard import with_standard
from studies.researcher.builder.experiment_forms import MARKDOWN
from studies.researcher.builder.inputs import Input, ItemChoice
from studies.researcher.builder.layout import Group, Parts, Repeat
from studies.researcher.wording import CHANNELS, WAYS_OUT


def screening(draft: Definition) -> Parts:
    asked = {step.questionnaire for step in draft.steps.before}
    items = {
        f"{questionnaire.id}/{item.id}": f"{item.text} ({questionnaire.id})"
        for questionnaire in with_standard(draft).questionnaires
        if questionnaire.id in asked
        for item in questionnaire.items
    }
    rule = (
        ItemChoice("item", "Question", choices=items),
        Input("min", "Lowest answer admitted", "For a rating or a number.", short=True),
        Input("max", "Highest answer admitted", "For “below 5”, enter 4.", short=True),
        Input("accept", "Answers admitted", "For a choice or a text: one on each line."),
    )
    return (Repeat("screening", "rule", rule),)


def consent(draft: Definition) -> Parts:
    option = (
        Input("text", "What people may agree to"),
        Input(
            "id",
            "Short name",
            "The item named “sharing” decides who is in the public replication bundle.",
        ),
    )
    terms = (
        Input("text", "Consent text", f"Say who you are and how to reach you. {MARKDOWN}"),
        Repeat(
            "options",
            "item",
            option,
            "Optional items",
            "People can decline these and still take part.",
        ),
    )
    return (
        Group(terms, key="consent"),
        Input("debrief", "Debrief", "Shown after the last step: say what the study was about."),
    )


def recruitment(draft: Definition) -> Parts:
    invalid = "use at most 64 letters, digits, hyphens or underscores"
    codes = tuple(Input(key, name, short=True, invalid=invalid) for key, name in WAYS_OUT.items())
    parts = (
        Input(
            "target",
            "Participants wanted",
            "Completed runs. The Design tab lists the numbers that balance.",
            short=True,
        ),
        Input("idle_minutes", "Minutes until a place is freed", "Without activity.", short=True),
        Input("channels", "Ways to join", choices=CHANNELS),
        Input("require_desktop", "Require a laptop or desktop computer"),
        Group(
            codes,
            "Completion codes",
            "Each way out shows its own code. For Prolific, enter the codes that you set there; "
            "otherwise an empty one is generated.",
            key="codes",
        ),
    )
    return (Group(parts, key="recruitment"),)
