"""The statistical part of a methods section, written from the tests that were really run."""

from dataclasses import dataclass

from analysis.stats.results import ALPHA, Analysis

REFERENCES = {
    "Wilcoxon, 1945": "Wilcoxon, F. (1945). Individual comparisons by ranking methods. "
    "Biometrics Bulletin, 1(6), 80–83.",
    "Koch, 1972": "Koch, G. G. (1972). The use of non-parametric methods in the statistical "
    "analysis of the two-period change-over design. Biometrics, 28(2), 577–584.",
    "Pratt, 1959": "Pratt, J. W. (1959). Remarks on zeros and ties in the Wilcoxon signed rank "
    "procedures. Journal of the American Statistical Association, 54(287), 655–667.",
    "Conover and Iman, 1981": "Conover, W. J., and Iman, R. L. (1981). Rank transformations as a "
    "bridge between parametric and nonparametric statistics. The American Statistician, 35(3), "
    "124–129.",
    "Friedman, 1937": "Friedman, M. (1937). The use of ranks to avoid the assumption of normality "
    "implicit in the analysis of variance. Journal of the American Statistical Association, "
    "32(200), 675–701.",
    "Kruskal and Wallis, 1952": "Kruskal, W. H., and Wallis, W. A. (1952). Use of ranks in "
    "one-criterion variance analysis. Journal of the American Statistical Association, 47(260), "
    "583–621.",
    "Hodges and Lehmann, 1963": "Hodges, J. L., and Lehmann, E. L. (1963). Estimates of location "
    "based on rank tests. The Annals of Mathematical Statistics, 34(2), 598–611.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65–70.",
}

SENTENCES = {
    "friedman": "All systems were compared with Friedman’s test (Friedman, 1937).",
    "adjusted-friedman": "All systems were compared with an F test on each participant’s own ranks "
    "(Friedman, 1937; Conover and Iman, 1981), in a linear model that allows for period and task.",
    "kruskal-wallis": "All systems were compared with the Kruskal-Wallis test "
    "(Kruskal and Wallis, 1952), stratified by task where tasks differed.",
    "crossover": "The systems were compared with the Wilcoxon rank-sum test on period differences "
    "(Koch, 1972), stratified by task order where tasks differed.",
    "signed-rank": "Pairs of systems were compared with the Wilcoxon signed-rank test "
    "(Wilcoxon, 1945), ranking zero differences (Pratt, 1959).",
    "rank-sum": "Pairs of systems were compared with the Wilcoxon rank-sum test (Wilcoxon, 1945), "
    "stratified by task where tasks differed.",
    "adjusted-ranks": "For each pair of systems, the values were ranked together "
    "(Conover and Iman, 1981), and participants’ rank differences were tested with a t test in a "
    "linear model that allows for period and task.",
}
BESIDE = {
    "signed-rank": "The signed-rank test (Wilcoxon, 1945; Pratt, 1959) is given for reference.",
    "unpaired": "A rank-sum test that ignores the pairing is given for replication only.",
}


@dataclass(frozen=True)
class Methods:
    text: str
    references: tuple[str, ...]


def describe_methods(analysis: Analysis) -> Methods:
    used = {result.test for result in (*analysis.omnibus, *analysis.comparisons)}
    beside = {effect.test for comparison in analysis.comparisons for effect in comparison.beside}
    sentences = [
        "The participant was the unit of analysis, and all tests were two-sided.",
        *(sentence for test, sentence in SENTENCES.items() if test in used),
        _exactness(analysis),
        *(sentence for test, sentence in BESIDE.items() if test in beside),
        "Effects are given as the Hodges-Lehmann shift (Hodges and Lehmann, 1963) with its 95% "
        "interval, and as the rank-biserial correlation.",
        _correction(analysis),
    ]
    if analysis.cross_checks:
        model = analysis.cross_checks[0].model
        sentences.append(f"A {model[0].lower()}{model[1:]} served as a cross-check.")

    text = " ".join(filter(None, sentences))
    return Methods(text, tuple(sorted(full for key, full in REFERENCES.items() if key in text)))


def _exactness(analysis: Analysis) -> str:
    exact = {comparison.exact for comparison in analysis.comparisons if comparison.p is not None}
    if exact == {True}:
        return "The pairs’ p-values are exact, conditional on the ties."
    if exact == {False}:
        return "The pairs’ p-values are approximate."
    return "The tables say which p-values are exact and which are approximate." if exact else ""


def _correction(analysis: Analysis) -> str:
    primary = sum(comparison.p is not None for comparison in analysis.primary)
    text = {
        0: "No primary comparison could be tested.",
        1: f"The one primary comparison was tested at {ALPHA:.0%}.",
    }.get(
        primary,
        f"Holm’s correction (Holm, 1979) held the family-wise error rate at {ALPHA:.0%} over the "
        f"{primary} primary comparisons.",
    )
    if len(analysis.primary) < len(analysis.comparisons):
        text += (
            " The other measures are exploratory, and were corrected within their own families "
            "(Holm, 1979)."
        )
    return text
