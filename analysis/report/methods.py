"""A methods section, written from the design that really ran."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import median

from analysis.dataset import Dataset
from analysis.report.flow import Flow
from analysis.report.results import Results
from analysis.stats.methods import describe_methods
from analysis.stats.wording import listed
from search.models import TopicModel
from studies.definition.schema import Definition, Step, System
from studies.grading.summary import GradingSummary, counted

BM25 = (
    "Robertson, S., and Zaragoza, H. (2009). The probabilistic relevance framework: BM25 and "
    "beyond. Foundations and Trends in Information Retrieval, 3(4), 333–389."
)
COHEN = (
    "Cohen, J. (1968). Weighted kappa: Nominal scale agreement with provision for scaled "
    "disagreement or partial credit. Psychological Bulletin, 70(4), 213–220."
)
CRONBACH = (
    "Cronbach, L. J. (1951). Coefficient alpha and the internal structure of tests. "
    "Psychometrika, 16(3), 297–334."
)
KRIPPENDORFF = (
    "Krippendorff, K. (2004). Content Analysis: An Introduction to Its Methodology, second "
    "edition. Sage."
)
LDA = (
    "Blei, D. M., Ng, A. Y., and Jordan, M. I. (2003). Latent Dirichlet allocation. "
    "Journal of Machine Learning Research, 3, 993–1022."
)
SUS_BENCHMARK = (
    "Sauro, J., and Lewis, J. R. (2016). Quantifying the User Experience, second edition. "
    "Morgan Kaufmann."
)
WILLIAMS = (
    "Williams, E. J. (1949). Experimental designs balanced for the estimation of residual effects "
    "of treatments. Australian Journal of Scientific Research A, 2(2), 149–168."
)
KINDS = {
    "topics": "ranked papers by their words and topics",
    "topics-classic": "ranked topics by the likelihood of the query, and listed papers under each",
    "keyword": "ranked papers by BM25",
    "keyword-newest": "listed the papers that matched the query, newest first",
    "outside": "showed the ranking of an outside service",
}


@dataclass(frozen=True)
class MethodsSection:
    paragraphs: dict[str, str]
    references: list[str]


class Bibliography:
    def __init__(self) -> None:
        self.references: set[str] = set()

    def cite(self, reference: str) -> str:
        """List a reference, and return its short form if it begins “Name, I. (year)”."""
        if reference:
            self.references.add(reference)
        dated = re.match(r"(.{0,300}?)\((\d{4}[a-z]?)\)", reference)
        names = re.findall(r"([\w'’-]+), \w\.", dated[1]) if dated else []
        if not dated or not names:
            return ""
        return f" ({names[0] + ' et al.' if len(names) > 2 else listed(names)}, {dated[2]})"


def write_methods(
    dataset: Dataset, flow: Flow, grading: GradingSummary | None, results: Results | None
) -> MethodsSection:
    cited = Bibliography()
    paragraphs = {
        "Participants": _participants(dataset, flow),
        "Design": _design(dataset.definition, len(flow.sequences), cited),
        "Systems": _systems(dataset, cited),
        "Procedure": _procedure(dataset, cited),
    }
    if grading:
        paragraphs["Grading"] = _grading(dataset, grading, cited)
    run = tuple(c for c in results.analysis.comparisons if c.p is not None) if results else ()
    if results and run:
        tests = describe_methods(replace(results.analysis, comparisons=run))
        cited.references.update(tests.references)
        paragraphs["Analysis"] = _sentences([tests.text, *_scales(results, cited)])
    return MethodsSection(paragraphs, sorted(cited.references))


def _sentences(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def _participants(dataset: Dataset, flow: Flow) -> str:
    _, consented, _, completed, analysed = flow.stages
    noun = {"simulated": "simulated participant", "pilot": "pilot participant"}
    who = counted(consented.n, noun.get(dataset.selection.mode, "participant"))
    removed = [f"{n} as {reason}" for reason, n in completed.left.items()]
    minutes = sorted(p.run.minutes for p in dataset.included if p.run.minutes is not None)
    return _sentences(
        [
            f"Of {who} who consented, {completed.n} completed the study.",
            f"We set aside {listed(removed)}." if removed else "",
            f"The analysis has {analysed.n}; the target was "
            f"{dataset.definition.recruitment.target}.",
            f"The median run took {median(minutes):.0f} minutes." if minutes else "",
        ]
    )


def _design(definition: Definition, n_sequences: int, cited: Bibliography) -> str:
    tasks = listed([f"“{task.title}”" for task in definition.tasks])
    n_systems = len(definition.systems)
    if definition.design == "within":
        plan = (
            f"Each participant used all {n_systems} systems, each for a different task ({tasks}). "
            f"The orders of the systems came from a Williams square{cited.cite(WILLIAMS)} and were "
            "crossed with the orders of the tasks"
        ).replace("all 2", "both", 1)
    else:
        plan = (
            f"Each participant used one of {n_systems} systems, for "
            f"{counted(len(definition.tasks), 'task')} ({tasks})"
        )
    return (
        f"{plan}, which gave {n_sequences} sequences. After consent and any screening, each person "
        "was given the emptiest sequence, with ties broken at random. Systems had neutral names."
    )


def _systems(dataset: Dataset, cited: Bibliography) -> str:
    index = dataset.pins[dataset.systems[0]].index
    papers = "fictional, model-written sample paper" if index.collection.is_sample else "paper"
    size = counted(index.size, papers)
    systems = dataset.definition.systems
    return _sentences(
        [
            f"The collection “{index.collection.name}” held {size}.",
            *(_system(system, dataset.pins[system.id].topic_model, cited) for system in systems),
        ]
    )


def _system(system: System, model: TopicModel | None, cited: Bibliography) -> str:
    settings = system.search
    text = f"The system “{system.id}” {KINDS[settings.kind]}"
    if settings.kind == "keyword":
        text += cited.cite(BM25)
    if model and settings.needs_model:
        source = cited.cite(LDA) if model.kind == "lda" else ""
        text += f", using {model.n_topics} topics from its {model.get_kind_display()} model{source}"
    if settings.takes_feedback:
        text += (
            f"; searchers steered it by ticking {listed([f'{k}s' for k in settings.tick_kinds])}"
        )
    return f"{text}."


def _procedure(dataset: Dataset, cited: Bibliography) -> str:
    definition = dataset.definition
    openings = {"before": "First", "each": "For each task", "after": "At the end"}
    sentences = []
    for phase, steps in definition.steps:
        if acts := [_act(step, definition, cited) for step in steps if step.kind != "text"]:
            sentences.append(f"{openings[phase]}, participants {listed(acts)}.")

    primary = [dataset.entries[name].measure.title for name in definition.primary]
    were = "measure was" if len(primary) == 1 else "measures were"
    return _sentences([*sentences, f"The primary {were} {listed(primary)}, named in advance."])


def _act(step: Step, definition: Definition, cited: Bibliography) -> str:
    if step.questionnaire:
        questionnaire = definition.questionnaire(step.questionnaire)
        name = questionnaire.name or f"“{questionnaire.title}”"
        act = f"filled in {name}{cited.cite(questionnaire.citation)}"
    else:
        act = {
            "explanation": "read how the system works",
            "practice": "practised",
            "search": "searched",
            "answers": "answered the task’s questions",
        }[step.kind]
    return f"{act} for up to {step.minutes:g} min" if step.minutes else act


def _grading(dataset: Dataset, grading: GradingSummary, cited: Bibliography) -> str:
    meaning, text = dataset.entries["grade"].meaning, grading.text
    if agreement := grading.agreement:
        source = cited.cite(COHEN if "kappa" in agreement.name else KRIPPENDORFF)
        text = text.replace(agreement.name, agreement.name + source)
    return f"{text} A task’s grade is {meaning[0].lower()}{meaning[1:]}"


def _scales(results: Results, cited: Bibliography) -> Iterable[str]:
    if any(questionnaire.scores for questionnaire in results.questionnaires):
        yield f"Reliability is Cronbach’s alpha{cited.cite(CRONBACH)}."
    if any(questionnaire.has_grades for questionnaire in results.questionnaires):
        yield f"Mean SUS scores were graded on a published curve{cited.cite(SUS_BENCHMARK)}."
