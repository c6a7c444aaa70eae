import pytest

from search.readers.authors import Convention, author_names
from search.readers.dates import parse_date
from search.readers.identifiers import arxiv_id, doi

ANY, GIVEN_FIRST, BIBTEX = Convention


@pytest.mark.parametrize(
    ("convention", "written", "expected"),
    [
        (ANY, "Lee, Ann", "Ann Lee"),
        (ANY, "Ann Lee, Bo Chen", "Ann Lee|Bo Chen"),
        (ANY, "Ann Lee, Bo Chen, and Cy Diaz", "Ann Lee|Bo Chen|Cy Diaz"),
        (ANY, "Ann Lee, B. C. Chen", "Ann Lee|B. C. Chen"),
        (ANY, "Di Li, Bo Chen", "Di Li|Bo Chen"),
        (ANY, "Ann Du, Bo Chen", "Ann Du|Bo Chen"),
        (GIVEN_FIRST, "Sankar K, Bo Chen", "Sankar K|Bo Chen"),
        (ANY, "Lee, Ann, Chen, Bo", "Ann Lee|Bo Chen"),
        (ANY, "Lee, Ann and de la Cruz, Maria Jose", "Ann Lee|Maria Jose de la Cruz"),
        (ANY, "García Márquez, Gabriel", "Gabriel García Márquez"),
        (ANY, "Lee, A., Chen, B. C., & Diaz, C.-P.", "A. Lee|B. C. Chen|C.-P. Diaz"),
        (ANY, "Lee, A., Jr., Chen, B.", "A. Lee Jr.|B. Chen"),
        (ANY, "Lee A.B., van der Berg J.", "A.B. Lee|J. van der Berg"),
        (ANY, "Lee AB, Chen B, Diaz C, et al.", "AB Lee|B Chen|C Diaz"),
        (ANY, "Ann Lee, Jr., Bo Chen", "Ann Lee Jr.|Bo Chen"),
        (ANY, "Lee, Ann, Jr.; Chen, Bo;", "Ann Lee Jr.|Bo Chen"),
        (ANY, "Lee, JR; Chen, SR; Diaz, IV", "J. R. Lee|S. R. Chen|I. V. Diaz"),
        (ANY, "Lee, Ann; Food and Drug Council", "Ann Lee|Food and Drug Council"),
        (ANY, "Food and Drug Council", "Food and Drug Council"),
        (ANY, "Ann Lee, ORCA Collaboration", "Ann Lee|ORCA Collaboration"),
        (ANY, "Lee, Ann (12); Chen, Bo (34)", "Ann Lee|Bo Chen"),
        (ANY, "王伟, 李娜", "王伟|李娜"),
        (ANY, "[No author name available]", ""),
        (GIVEN_FIRST, "Sudha, Ann Lee", "Sudha|Ann Lee"),
        (GIVEN_FIRST, "A. Lee (1), B. Chen (2) ((1) X, Y and Z, (2) W)", "A. Lee|B. Chen"),
        (GIVEN_FIRST, "ORCA Collaboration: A. Lee, et al", "ORCA Collaboration|A. Lee"),
        (GIVEN_FIRST, "Ann Lee, Jr. and Bo Chen II", "Ann Lee Jr.|Bo Chen II"),
        (GIVEN_FIRST, "A. Lee, for the ORCA Collaboration", "A. Lee|ORCA Collaboration"),
        (GIVEN_FIRST, "A. Lee (for the ORCA Collaboration)", "A. Lee|ORCA Collaboration"),
        (BIBTEX, "Lee, Jr., Ann AND Bo Chen and others", "Ann Lee Jr.|Bo Chen"),
        (BIBTEX, r"{Barnes and Noble, Inc.} and {\O}st, J.", "Barnes and Noble, Inc.|J. Øst"),
        (BIBTEX, r"{Acad\'{e}mie, Paris} and {van Berg}, {Jo}", "Académie Paris|Jo van Berg"),
        (BIBTEX, "Lee, Ann (123) and Chen, Bo", "Ann Lee|Bo Chen"),
    ],
)
def test_author_lists(convention, written, expected):
    names = author_names(written, convention)
    assert author_names(names, ANY) == names
    assert "|".join(names) == expected


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-15T10:00:00Z",
        "2021/3/15",
        "2021/03/15/Spring",
        "20210315",
        "15/03/2021",
        "3/15/21",
        "15.03.2021 10:00",
        "15-Mar-21",
        "March 15th, 2021",
        "15-18 Mar. 2021",
        "2021 Mar 15",
        "Mon, 15 Mar 2021 19:18:42 GMT",
        "Mon Mar 15 19:18:42 2021",
        "2021年3月15日",
        "44270",
    ],
)
def test_spellings_of_a_day(written):
    assert parse_date(written) == ("2021-03-15", "")


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2021.0", "2021"),
        ("2,021", "2021"),
        ("2021///", "2021"),
        ("Spring 2021", "2021"),
        ("03/2021", "2021-03"),
    ],
)
def test_partial_dates_stay_partial(written, date):
    assert parse_date(written) == (date, "")


def test_an_ambiguous_day_is_not_guessed(read):
    assert read("title,date\nA,01/02/2024\n")[0].date == "2024"
    [warning] = read.summary.notes["warnings"]
    assert warning.where == "papers, line 2"
    assert "'01/02/2024' could have its day or its month first" in warning.reason

    assert read("title,date\nA,01/02/2024\n", date_order="mdy")[0].date == "2024-01-02"
    assert read("title,date\nA,01/02/2024\nB,25/02/2024\n")[0].date == "2024-02-01"


def test_identifiers_have_one_spelling():
    for text in ("arXiv:2101.00001v3", "http://arxiv.org/pdf/2101.00001v1.pdf", "2101.00001"):
        assert arxiv_id(text) == "2101.00001"
    assert arxiv_id("10.48550/arXiv.2101.00001") == "2101.00001"
    assert arxiv_id("math.GT/0309136v1") == "math/0309136"
    assert arxiv_id("48613") == ""
    assert doi("https://doi.org/10.5555/ABC") == doi("doi:10.5555/abc") == "10.5555/abc"
