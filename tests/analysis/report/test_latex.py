import shutil
import subprocess

import pytest

from analysis.report.latex import as_latex
from analysis.stats.tables import Strong, Table

HOSTILE = r"\input{secret} 100% a&b $x_1^2$ #1 ~ <i> | -- ^^5cinput café χ² −1 →"
TABLE = Table(
    HOSTILE,
    ("Item", HOSTILE[:22], "p"),
    [("[1] first", "*", "< 0.001"), ("*second\n\n[x]", HOSTILE, Strong("1\n[2]"))],
    numeric=(2,),
    notes=["} \\end{table*}\n\n\x0c\x00"],
)


def test_text_cannot_become_a_command():
    latex = as_latex(TABLE, "label")
    assert r"\input" not in latex
    assert latex.count(r"\end{table*}") == 1
    assert r"100\% a\&b \$x\_1" in latex


def test_a_long_table_is_split_without_losing_a_row():
    latex = as_latex(Table("Long", ("Row",), [(f"row{n}",) for n in range(40)]), "label")
    assert (latex.count(r"\begin{table*}"), latex.count("\nrow")) == (3, 40)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="Needs pdflatex")
def test_hostile_text_compiles(tmp_path):
    preamble = r"\documentclass{article}\usepackage{booktabs,tabularx}\begin{document}"
    source = f"{preamble}\n{as_latex(TABLE, 'label')}\\end{{document}}"
    (tmp_path / "table.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "table.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stdout
