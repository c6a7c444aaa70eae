"""The forms for the experiment itself: its systems, tasks, steps and measures."""

from collections.abc import Callable

from search.models import Collection
from search.topic_models.records import latest_model, models_of
from studies.definition.schema import Definition
from studies.definition.standard import standard_questionnaires, with_standard
from studies.researcher.builder.inputs import Input
from studies.researcher.builder.judgments import Judgments
from studies.researcher.builder.layout import Group, Parts, Repeat
from studies.researcher.wording import DESIGNS, STEP_KINDS, SYSTEM_KINDS, measure_labels

MARKDOWN = "Markdown: **bold**, *italic*, “- ” for a list, [text](https://…) for a link."
SHORT_NAME = "For reports: letters, digits and hyphens."

_TOPICAL = ("topics", "topics-classic")
_TICKING = (*_TOPICAL, "outside")
_FEEDBACK = {name: name.capitalize() for name in ("keywords", "papers", "authors", "topics")}

_VARIANT = (
    Input("explanations", "Say why each result is there", ""),
    Input("browsing", "Offer the map, areas and people", "", kinds=("topics",), keep=True),
    Input("similar_papers", "List similar papers on a paper's page", ""),
    Input("service_feedback", "The service understands ticks", "", kinds=("outside",), keep=True),
    Input("less_like_this", "Offer “less like this”", "", kinds=("topics", "outside"), keep=True),
    Input("feedback", "What people can tick", "", choices=_FEEDBACK, kinds=_TICKING, keep=True),
    Input("page_size", "Results on a page", "", short=True),
    Input("topics_shown", "Topics on a page", "", kinds=_TOPICAL, keep=True, short=True),
    Input("keywords_per_topic", "Keywords per topic", "", kinds=_TOPICAL, keep=True, short=True),
    Input("papers_per_topic", "Papers per topic", "", kinds=_TOPICAL, keep=True, short=True),
    Input("timeout", "Seconds to wait", "", kinds=("outside",), keep=True, short=True),
)  # fmt: skip


def basics(draft: Definition, *, any_collection: bool = True) -> Parts:
    offered = Collection.objects.filter(**{} if any_collection else {"name": draft.collection})
    collections = {c.name: f"{c.name} ({c.size:,} papers)" for c in offered}
    return (
        Input("title", "Title", "Participants see it, so do not give the systems away."),
        Input("collection", "Collection", "The papers that people search.", choices=collections),
        Input("design", "Design", choices=DESIGNS),
        Input(
            "language",
            "Language of buttons and messages",
            "A code such as en or de. Your own texts are shown as you write them.",
            short=True,
            invalid="use a language code, such as en or pt-BR",
        ),
        Input("seed", "Random seed", short=True),
        Input("notes", "Notes", "For your team. Participants never see them."),
    )


def systems(draft: Definition) -> Parts:
    collection = Collection.objects.filter(name=draft.collection).first()
    models = {None: "The collection's current model when the study opens"}
    search = (
        Input("kind", "Kind", choices=SYSTEM_KINDS),
        Input(
            "url",
            "Address of your service",
            "The operator must list its host in BERRYPICK_SEARCH_HOSTS.",
            kinds=("outside",),
        ),
        Group(_VARIANT, "Features and page sizes", folded=True),
    )
    system = (
        Input("id", "Short name", "It appears in reports. Participants never see it.", short=True),
        Group(search, key="search"),
        Input(
            "model",
            "Model",
            "It fixes which papers are searched. A study with no topic system can do without one.",
            choices=models | {m.pk: str(m) for m in (models_of(collection) if collection else ())},
        ),
        Input("explanation", "Explanation", f"Tells participants how to use it. {MARKDOWN}"),
    )
    return (Repeat("systems", "system", system),)


def tasks(draft: Definition) -> Parts:
    question = (
        Input("text", "Question"),
        Input("rubric", "What a good answer holds", "Only graders see this."),
        Input("id", "Short name", short=True),
        Input("weight", "Weight in the grade", short=True),
    )
    analysis = (
        Input(
            "keywords",
            "Keywords",
            "One on each line. The report flags searches that are far from them.",
        ),
        Judgments(
            "judgments",
            "Relevance judgments",
            "A TREC qrels file, with lines such as “301 0 paper-id 1”. It gives the precision "
            "and recall of the papers that people save.",
            is_known=_paper_test(draft),
        ),
    )
    task = (
        Input("title", "Title", short=True),
        Input("id", "Short name", SHORT_NAME, short=True),
        Input("text", "Instructions", f"Shown beside the search. {MARKDOWN}"),
        Repeat("questions", "question", question, "Questions"),
        Input("rubric", "Rubric", "How graders mark each answer from 1 to 5."),
        Group(analysis, "Keywords and relevance judgments", folded=True),
    )
    return (Repeat("tasks", "task", task),)


def _paper_test(draft: Definition) -> Callable[[str], bool]:
    collection = Collection.objects.filter(name=draft.collection).first()
    model = latest_model(collection) if collection else None
    return lambda paper: model is None or model.index.open().find_id(paper) is not None


def steps(draft: Definition) -> Parts:
    known = standard_questionnaires() | {own.id: own for own in draft.questionnaires}
    questionnaires = {name: found.label for name, found in known.items()}

    def phase(key: str, title: str, about: str, kinds: dict[str, str]) -> Repeat:
        wording = (Input("title", "Heading", "Optional."), Input("text", "Text", MARKDOWN))
        step = (
            Input("kind", "Kind", choices=kinds, short=True),
            Input(
                "questionnaire",
                "Questionnaire",
                choices=questionnaires,
                kinds=("questionnaire",),
                short=True,
            ),
            Input("minutes", "Time limit in minutes", "Empty for none.", short=True),
            Group(wording, "Heading and text", folded=True),
        )
        return Repeat(key, "step", step, title, about, start={"kind": "questionnaire"})

    once = {kind: STEP_KINDS[kind] for kind in ("questionnaire", "text")}
    phases = (
        phase("before", "At the start", "Once, before the participant gets a place.", once),
        phase("each", "For each task", "Repeated for every task and its system.", STEP_KINDS),
        phase("after", "At the end", "Once, before the debrief.", once),
    )
    return (Group(phases, key="steps"),)


def measures(draft: Definition) -> Parts:
    blanks = {
        "lowest": "Gets the lowest mark",
        "skip": "Is left out of the task's grade",
        "missing": "Leaves the task without a grade",
    }
    grading = (
        Input(
            "graders",
            "Marks combine as",
            choices={"mean": "The graders' mean", "median": "The graders' median"},
            short=True,
        ),
        Input(
            "questions",
            "Questions combine as",
            "",
            choices={"mean": "Their weighted mean", "sum": "Their weighted sum"},
            short=True,
        ),
        Input("blanks", "A blank answer", "", choices=blanks, short=True),
    )
    return (
        Input(
            "primary",
            "Primary measures",
            "They alone drive the report's headline; the rest are reported as exploratory. "
            "Choose few: each one raises the bar for the others.",
            choices=measure_labels(with_standard(draft)),
        ),
        Group(grading, "Grading", key="grading"),
    )
