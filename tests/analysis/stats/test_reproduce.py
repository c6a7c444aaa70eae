"""reproduce.R, which uses coin and R's own linear algebra, gives the same p-values."""

import io
import subprocess
from importlib.resources import files

import numpy as np
import pandas as pd

from analysis.stats.analyse import analyse
from analysis.stats.results import Measure
from tests.fixtures.tidy_tables import crossed_sequences, study_table

MEASURES = ("score", "other")


def ragged_study(k, n, *, likert=True, seed=0):
    """Unevenly filled, with missing values, and with floating-point noise on the ties."""
    random = np.random.default_rng(seed)
    sequences = crossed_sequences(k)
    chosen = [sequences[i] for i in random.integers(len(sequences), size=n)]
    effects = [0.6, 0, 0.2, 0]
    table = study_table(
        chosen, effects, learning=0.4, difficulty=0.3, likert=likert, measures=MEASURES
    )
    offsets = random.random(len(table))
    table["value"] = table["value"] / 3 + offsets - offsets
    table.loc[random.random(len(table)) < 0.05, "value"] = None
    return table


def studies():
    for k, n in [(2, 0), (2, 1), (2, 5), (2, 30), (2, 300), (3, 0), (3, 1), (3, 25), (4, 30)]:
        table = ragged_study(k, n)
        yield k, "within", table
        yield k, "within", table.assign(task="", period=None)
        yield k, "between", table[table["period"] == 1]
        if n == 30:
            yield k, "within", ragged_study(k, n, likert=False).assign(task="")
            yield k, "within", table.assign(value=3.0)
            yield (
                k,
                "between",
                table.assign(system=table.groupby("participant")["system"].transform("first")),
            )

    yield 2, "within", study_table(crossed_sequences(2)[:2] * 4, [0, 0], measures=MEASURES)
    scattered = [((i % 2, 1 - i % 2), (i % 7, (i + 1 + i // 7) % 7)) for i in range(28)]
    yield 2, "within", study_table(scattered, [1, 0], measures=MEASURES)


def test_r_agrees_on_every_design(rscript, tmp_path):
    script = [files("analysis.stats").joinpath("reproduce.R").read_text(), "results <- rbind(NULL"]
    expected = []
    for number, (k, design, table) in enumerate(studies()):
        table.to_csv(tmp_path / f"{number}.csv", index=False, encoding="utf-8-sig")
        script.append(
            f", reproduce(read_tidy('{number}.csv'), LETTERS[1:{k}], '{design}', c{MEASURES})"
        )
        measures = [Measure(name) for name in MEASURES]
        analysis = analyse(table, measures, "ABCD"[:k], design, diagnostics=False)
        expected += [*analysis.comparisons, *analysis.omnibus]
    script.append("); write.csv(results, row.names = FALSE)")
    (tmp_path / "all.R").write_text("\n".join(script))

    ran = subprocess.run(["Rscript", "all.R"], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    found = pd.read_csv(io.StringIO(ran.stdout))
    assert list(zip(found["test"], found["n"], strict=True)) == [(e.test, e.n) for e in expected]
    assert len(set(found["test"])) == 7
    for column in ("p", "p_holm"):
        ours = np.array([getattr(result, column) for result in expected], dtype=float)
        np.testing.assert_allclose(found[column], ours, rtol=1e-6, atol=1e-14)
