"""The report's own tables. Those of comparisons are in `analysis.stats.tables`."""

from analysis.report.flow import Flow
from analysis.report.questionnaires import ItemRow, QuestionnaireResults
from analysis.report.responses import ChoiceQuestion, NumberQuestion
from analysis.report.results import Results
from analysis.stats.results import Summary
from analysis.stats.scales import SUS_AVERAGE
from analysis.stats.tables import Strong, Table
from analysis.stats.wording import (
    UNDEFINED,
    format_correlation,
    format_interval,
    format_number,
    format_p,
)

SUMMARY_HEADER = ("n", "Median", "Mean (SD)")


def rerun_table(results: Results) -> Table:
    rows = [
        (
            rerun.who,
            comparison.measure.title,
            " − ".join(comparison.systems),
            str(comparison.n),
            format_number(comparison.shift),
            format_interval(comparison.ci),
            (Strong if comparison.significant else str)(format_p(comparison.p_holm)),
        )
        for rerun in results.reruns
        for comparison in rerun.analysis.comparisons
    ]
    header = ("Sample", "Measure", "Systems", "n", "Shift", "95% interval", "p after Holm")
    return Table("With and without the runs that were left out", header, rows, range(3, 7))


def score_table(questionnaire: QuestionnaireResults) -> Table:
    header = ("Scale", "System", *SUMMARY_HEADER, "Cronbach’s alpha", "Grade")
    rows = [
        (
            score.scale,
            score.summary.system,
            *_summary(score.summary),
            format_correlation(score.reliability.alpha),
            score.sus_grade or UNDEFINED,
        )
        for score in questionnaire.scores
    ]
    notes = list(dict.fromkeys(filter(None, (s.reliability.note for s in questionnaire.scores))))
    if questionnaire.has_grades:
        notes.append(
            "The grade places the mean among published SUS studies, "
            f"whose average is {SUS_AVERAGE:g}."
        )
    width = len(header) - (not questionnaire.has_grades)
    caption = f"{questionnaire.label} scores and their reliability"
    return Table(caption, header[:width], [row[:width] for row in rows], range(2, 7), notes)


def item_table(questionnaire: QuestionnaireResults, systems: list[str]) -> Table:
    items = questionnaire.items
    has_reversed = any(row.is_reversed for row in items)
    tests = [row.test.test_name for row in items if row.test and row.test.p is not None]
    notes = [
        "Bold marks the most favourable mean, not significance. Holm’s correction runs over these "
        "items.",
        *["R marks an item that is reversed in the score, but not here."] * has_reversed,
        *(f"{test}." for test in dict.fromkeys(tests)),
    ]
    has_unpaired = any(row.unpaired_p is not None for row in items)
    if has_unpaired:
        notes.append(
            "The unpaired p is from a rank-sum test that ignores the pairing. It is for "
            "replication only, and decides nothing."
        )

    header = ("Item", *systems, "n", "p", "p after\nHolm", "Unpaired\np")
    width = len(header) - (not has_unpaired)
    caption = f"Mean answer to each {questionnaire.label} item (exploratory)"
    rows = [_item_row(row)[:width] for row in items]
    return Table(caption, header[:width], rows, range(1, width), notes)


def _item_row(row: ItemRow) -> tuple[str, ...]:
    means = [
        UNDEFINED if mean is None else (Strong if mean == row.best else str)(f"{mean:.2f}")
        for mean in row.means
    ]
    test = row.test
    tested = (str(test.n), format_p(test.p), format_p(test.p_holm)) if test else (UNDEFINED,) * 3
    text = f"{row.number}. {' '.join(row.text.split())}{' (R)' * row.is_reversed}"
    return text, *means, *tested, format_p(row.unpaired_p)


def measure_table(results: Results) -> Table:
    rows = [
        (
            f"{description.entry.measure.title}\n{description.entry.meaning}",
            *(
                f"{format_number(summary.median)}\nn = {summary.n}" if summary else "not applicable"
                for summary in description.summaries
            ),
        )
        for description in results.descriptions
    ]
    header = ("Measure", *results.analysis.systems)
    return Table("What each measure means, and its median", header, rows, range(1, len(header)))


def period_table(results: Results) -> Table:
    titles = [d.entry.measure.title for d in results.descriptions if d.entry.measure.is_primary]
    rows = [
        (p.participant, str(p.period), p.system, p.task, *map(format_number, p.primary.values()))
        for p in results.periods
    ]
    header = ("Participant", "Period", "System", "Task", *titles)
    return Table("Each participant’s primary measures", header, rows, range(4, len(header)))


def sequence_table(flow: Flow) -> Table:
    rows = [
        (f"{s.number}. {s.order}", str(s.assigned), str(s.completed), str(s.analysed))
        for s in flow.sequences
    ]
    header = ("Sequence", "Assigned", "Completed", "Analysed")
    return Table("How the sequences were filled", header, rows, (1, 2, 3))


def drop_out_table(flow: Flow) -> Table:
    rows = [
        (
            *map(str, (cell.system, cell.period, cell.began, cell.dropped)),
            f"{cell.dropped / cell.began:.0%}" if cell.began else UNDEFINED,
        )
        for cell in flow.drop_outs
    ]
    note = (
        "Those who left at the closing steps are in no period, and nor are those who withdrew, "
        "whose steps are erased."
    )
    header = ("System", "Period", "Began", "Dropped out", "Share")
    return Table("Drop-out by system and period", header, rows, range(1, 5), [note])


def number_table(questions: list[NumberQuestion]) -> Table:
    rows = [(q.text, *_summary(q.summary), format_interval(q.range)) for q in questions]
    header = ("Question", *SUMMARY_HEADER, "Range")
    return Table("Opening and closing questions", header, rows, range(1, 5))


def choice_table(question: ChoiceQuestion) -> Table:
    rows = [(option, *map(str, counts)) for option, counts in question.counts]
    header = ("Answer", *question.groups)
    return Table(question.text, header, rows, range(1, len(header)))


def _summary(summary: Summary) -> tuple[str, str, str]:
    spread = f"{format_number(summary.mean)} ({format_number(summary.sd)})"
    return str(summary.n), format_number(summary.median), spread
