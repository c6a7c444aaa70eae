"""A table as LaTeX, from the very cells that the page shows."""

from collections.abc import Sequence

from analysis.stats.tables import Strong, Table

WRAPPING = r">{\raggedright\arraybackslash}X"
WRAPS_FROM = 18
ROWS_A_FLOAT = 16

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        # Braces keep these from being read as an option of \\, or joined into a ligature.
        **{character: f"{{{character}}}" for character in '[]*-`"'},
        **dict.fromkeys([*map(chr, range(32)), "\x7f"], " "),
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "→": r"$\rightarrow$",
        "χ": r"$\chi$",
        "²": "$^2$",
    }
)


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def as_latex(table: Table, label: str, marking: str = "") -> str:
    """A float cannot break across pages, so a long table becomes several."""
    columns, starts = _columns(table), range(0, len(table.rows), ROWS_A_FLOAT)
    parts = [table.rows[start : start + ROWS_A_FLOAT] for start in starts]
    lines = [r"% Needs \usepackage{booktabs,tabularx}."]
    for number, rows in enumerate(parts, start=1):
        part = f" ({number} of {len(parts)})" if len(parts) > 1 else ""
        notes = table.notes if number == len(parts) else ()
        lines += [
            r"\begin{table*}",
            rf"\caption{{{escape(f'{marking} {table.caption}{part}'.strip())}}}",
            rf"\label{{tab:{label}{f'-{number}' * (number > 1)}}}",
            r"\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{tabularx}}{{\linewidth}}{{@{{}}{''.join(columns)}@{{}}}}",
            r"\toprule",
            _row(table.header, columns),
            r"\midrule",
            *(_row(row, columns) for row in rows),
            r"\bottomrule",
            r"\end{tabularx}",
            rf"\par\smallskip {escape(' '.join(notes))}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _columns(table: Table) -> list[str]:
    """Numbers go to the right, and long text wraps. If none is long, the first column stretches."""
    columns = []
    for position in range(len(table.header)):
        lines = [line for row in table.rows for line in row[position].splitlines()]
        is_long = any(len(line) >= WRAPS_FROM for line in lines)
        columns.append("r" if position in table.numeric else WRAPPING if is_long else "l")
    return columns if WRAPPING in columns else [WRAPPING, *columns[1:]]


def _row(cells: Sequence[str], columns: list[str]) -> str:
    return " & ".join(map(_cell, cells, columns)) + r" \\"


def _cell(cell: str, column: str) -> str:
    lines = [escape(line) for line in cell.splitlines() if line.strip()]
    if isinstance(cell, Strong):
        lines = [rf"\textbf{{{line}}}" for line in lines]
    if column == WRAPPING or len(lines) < 2:
        return r" \newline ".join(lines)
    stacked = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[t]{{@{{}}{column}@{{}}}}{stacked}\end{{tabular}}"
