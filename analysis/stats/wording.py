"""Findings in plain words, and numbers as a results section prints them."""

import math
from collections.abc import Sequence

from analysis.stats.results import Analysis, Check, Comparison, Effect, Omnibus

UNDEFINED = "–"

CHECK_SUBJECTS = {"order": "the order", "task": "the task", "carry-over": "the previous system"}


def format_number(value: float | None) -> str:
    """Three significant digits, but never fewer than the whole part has."""
    if value is None:
        return UNDEFINED
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.2e}".replace("-", "−")
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{abs(value):,.{decimals}f}"
    return ("−" if value < 0 else "") + (text.rstrip("0").rstrip(".") if decimals else text)


def format_p(p: float | None) -> str:
    if p is None:
        return UNDEFINED
    if p < 0.001:
        return "< 0.001"
    # Rounding must not put a value on the wrong side of the threshold.
    return f"{math.ceil(p * 1e4) / 1e4:.4f}" if 0.05 < p < 0.0505 else f"{p:.3f}"


def format_interval(ci: tuple[float, float] | None) -> str:
    return UNDEFINED if ci is None else f"{format_number(ci[0])} to {format_number(ci[1])}"


def format_correlation(r: float | None) -> str:
    return UNDEFINED if r is None else f"{round(r, 2) + 0:.2f}".replace("-", "−")


def format_statistic(test: Omnibus) -> str:
    if test.statistic is None:
        return UNDEFINED
    symbol = "F" if len(test.df) == 2 else "χ²"
    text = f"{symbol}({', '.join(map(str, test.df))}) = {format_number(test.statistic)}"
    return text if test.kendall_w is None else f"{text}, W = {test.kendall_w:.2f}"


def p_equals(p: float | None) -> str:
    if p is None:
        return "p undefined"
    return f"p {format_p(p)}" if p < 0.001 else f"p = {format_p(p)}"


def finding(comparison: Comparison) -> str:
    """One comparison in a sentence or two. "Not significant" is never read as "the same"."""
    first, second = comparison.systems
    measure = comparison.measure.title
    if comparison.p_holm is None:
        return " ".join(
            [f"{first} and {second} cannot be compared on {measure}.", *comparison.notes]
        )

    evidence = f"{p_equals(comparison.p_holm)} after Holm’s correction, n = {comparison.n}"
    if comparison.significant:
        return _difference(comparison, evidence)
    return (
        f"The data do not show whether {first} or {second} is higher on {measure} ({evidence}). "
        f"That is no evidence that they are equal: {_what_remains(comparison)}."
    )


def headline(analysis: Analysis) -> str:
    """The whole study in a sentence, from the primary measures alone."""
    tested = [comparison for comparison in analysis.primary if comparison.p is not None]
    if not tested:
        return "The systems cannot be compared on these data."
    found = [comparison for comparison in tested if comparison.significant]
    if not found:
        return "The data do not establish a difference between the systems, nor rule one out."

    by_claim: dict[str, list[str]] = {}
    for comparison in found:
        by_claim.setdefault(_claim(comparison), []).append(comparison.measure.title)
    claims = [f"{claim} on {listed(measures)}." for claim, measures in by_claim.items()]
    if open_count := len(analysis.primary) - len(found):
        others = "comparison is" if open_count == 1 else f"{open_count} comparisons are"
        claims.append(f"The other {others} inconclusive.")
    return " ".join(claims)


def check_finding(check: Check) -> str:
    subject = CHECK_SUBJECTS[check.kind]
    if check.p is None:
        return f"The effect of {subject} cannot be tested on these data."
    if not check.flagged:
        return f"No effect of {subject} was detected, though a small study can miss one."
    if check.kind == "carry-over":
        return "The previous system seems to matter, which can bias the comparison of systems."
    size = f" ({check.contrast}: {format_number(check.shift)})" if check.contrast else ""
    return f"{subject.capitalize()} made a difference{size}."


def left_out(comparison: Comparison) -> str:
    counts = {
        "zero difference{}": comparison.n_zero,
        "incomplete pair{} dropped": comparison.n_dropped,
    }
    return ", ".join(f"{n} {words.format('s' * (n > 1))}" for words, n in counts.items() if n)


def footnotes(comparisons: Sequence[Comparison]) -> list[str]:
    """Which test was used, and what is undefined and why. Each is said once for a table."""
    several_pairs = len({comparison.systems for comparison in comparisons}) > 1
    tests: dict[str, list[str]] = {}
    notes: dict[str, list[str]] = {}
    for comparison in comparisons:
        pair = f" ({' − '.join(comparison.systems)})" if several_pairs else ""
        if comparison.p is not None:
            tests.setdefault(f"{comparison.test_name}.", []).append(comparison.measure.title + pair)
        for note in comparison.notes:
            notes.setdefault(note, []).append(comparison.measure.title + pair)

    general = {note for note, rows in notes.items() if len(rows) == len(comparisons)}
    general.update(tests if len(tests) == 1 else ())
    return [
        note if note in general else f"{listed(rows)}: {note}"
        for note, rows in (tests | notes).items()
    ]


def _claim(comparison: Comparison) -> str:
    higher, lower = comparison.systems
    if comparison.higher != higher:
        higher, lower = lower, higher
    if comparison.measure.higher_is_better is None:
        return f"{higher} was higher than {lower}"
    better, worse = (higher, lower) if comparison.measure.higher_is_better else (lower, higher)
    return f"{better} did better than {worse}"


def _difference(comparison: Comparison, evidence: str) -> str:
    claim = f"{_claim(comparison)} on {comparison.measure.title}"
    if not comparison.shift:
        return f"{claim}, though so many values tie that the typical difference is 0 ({evidence})."

    ci = comparison.ci
    if ci and comparison.shift < 0:
        ci = -ci[1], -ci[0]
    interval = f"95% interval {format_interval(ci)}; " if ci else ""
    side = {None: "", True: " higher", False: " lower"}[comparison.measure.higher_is_better]
    size = format_number(abs(comparison.shift))
    amount = f"typically {size}{side}" if side else f"typically by {size}"
    return f"{claim}, {amount} ({interval}{evidence})."


def _what_remains(comparison: Comparison) -> str:
    if comparison.ci is None and comparison.test == "adjusted-ranks":
        return "too few of the sequences have participants to put limits on the difference"
    if comparison.ci is None:
        return "there are too few participants to put limits on the difference"
    if _is_point(comparison):
        return "too many values tie for the interval to say how large a difference could be"
    first, second = comparison.systems
    span = f"the 95% interval for {first} minus {second} runs from {format_interval(comparison.ci)}"
    if comparison.ci[0] > 0 or comparison.ci[1] < 0:
        return f"{span}, before allowing for the other comparisons"
    return span


def _is_point(effect: Effect) -> bool:
    return effect.ci is not None and effect.ci[0] == effect.ci[1]


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
