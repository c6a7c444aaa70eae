import csv
import io

import bibtexparser
import rispy

from search.reading_list import export_response
from tests.fixtures.systems import SHELF


def exported(on_shelf, format):
    papers = ["cs/0101001", "p3", "p5 & co", "gone", "cs/0101001"]
    response = export_response(on_shelf("keyword"), papers, format)
    assert response["Content-Disposition"].startswith("attachment")
    return response.content.decode("utf-8-sig")


def test_bibtex_parses_and_keeps_maths_but_no_other_command(on_shelf):
    text = exported(on_shelf, "bibtex")
    library = bibtexparser.parse_string(text)
    assert not library.failed_blocks
    first, second, third, again = library.entries

    assert (first.key, again.key) == ("muller2001", "muller2001-2")
    assert first["author"] == "Müller, Jan and Okafor, Ada"
    assert second["title"] == "{Clustering with $k$-means}"
    assert r"$O(n \log n)$ time, 50\% faster" in second["abstract"]
    assert third["author"].startswith("van Beethoven, Jr., Ludwig and {")
    assert r"\input" not in text


def test_ris_parses(on_shelf):
    first, second, third, _ = rispy.loads(exported(on_shelf, "ris"))
    assert (first["title"], first["abstract"]) == (SHELF[0].title, SHELF[0].abstract)
    assert (first["authors"], first["date"]) == (["Müller, Jan", "Okafor, Ada"], "2001/03/01")
    assert second["title"] == "Clustering with k-means"
    assert third["authors"][0] == "van Beethoven, Ludwig, Jr."


def test_csv_keeps_text_as_text(on_shelf):
    first, _, third, _ = csv.DictReader(io.StringIO(exported(on_shelf, "csv")))
    assert first["authors"] == "Jan Müller; Ada Okafor"
    assert third["title"].startswith("'=SUM(A1)")


def test_an_unknown_format_is_refused(on_shelf):
    assert export_response(on_shelf("keyword"), [], "docx").status_code == 400
