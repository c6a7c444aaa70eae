import csv
import io

import pytest

from search.spreadsheets import csv_lines


def read_back(*cells):
    data = "".join(csv_lines([cells])).encode()
    return next(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-a", "@SUM(A1)", " \t=1", "\r=1", "＝1"])
def test_text_never_becomes_a_formula(text):
    assert read_back(text) == [f"'{text}"]


def test_everything_else_survives():
    cells = read_back(-1.5, None, "", 'Müller, "J."\nand 李', "a=b")
    assert cells == ["-1.5", "", "", 'Müller, "J."\nand 李', "a=b"]
