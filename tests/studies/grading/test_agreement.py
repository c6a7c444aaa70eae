from studies.grading.agreement import krippendorff_alpha, weighted_kappa
from tests.fixtures.reference import close, reference_cases


@reference_cases("agreement")
def test_agreement_matches_r(given, expected):
    rows, categories = given["rows"], given["categories"]
    for level in ("ordinal", "interval", "nominal"):
        assert krippendorff_alpha(rows, categories, level) == close(expected[f"alpha_{level}"])
    if len(rows[0]) == 2:
        assert weighted_kappa(rows, categories, 1) == close(expected["kappa_linear"])
        assert weighted_kappa(rows, categories, 2) == close(expected["kappa_quadratic"])
