import json

import pytest
from django.core.management import CommandError, call_command

from tests.fixtures.tidy_tables import crossed_sequences, study_table


def test_compare(berrypick, tmp_path):
    table = study_table(crossed_sequences(2) * 4, [0, 3], measures=("sus", "../$time$"))
    wide = table.pivot_table("value", ["participant", "system", "period", "task"], "measure")
    wide.to_csv(tmp_path / "data.csv", sep=";", decimal=",")

    result = berrypick.json(
        "compare", tmp_path / "data.csv", "--primary", "SUS", "--out", tmp_path / "plots"
    )
    row = result["comparisons"][1]
    assert (row["measure"], row["systems"], row["test"], row["n"]) == (
        "sus",
        ["A", "B"],
        "crossover",
        16,
    )
    assert row["ci"][0] < row["shift"] < row["ci"][1] < 0
    assert row["p"] == row["p_holm"] == pytest.approx(2 / 70**2)
    assert row["rank_biserial"] == -1
    names = {path.name for path in (tmp_path / "plots").iterdir()}
    assert names == {
        f"{n}.{kind}" for n in ("forest", "1-sus", "2-time") for kind in ("svg", "pdf")
    }


def test_compare_in_words(tmp_path, capsys):
    study_table(crossed_sequences(3), [3, 0, 0]).to_csv(tmp_path / "data.csv", index=False)
    call_command("compare", tmp_path / "data.csv")
    printed = capsys.readouterr().out
    assert "A was higher than B on score. A was higher than C on score." in printed
    assert "score, all systems (Friedman" in printed

    with pytest.raises(CommandError, match="The file has: score"):
        call_command("compare", tmp_path / "data.csv", "--primary", "sus")


def test_power(capsys):
    call_command("power", "--difference=2", "--sd=1", "--participants=4", "--json")
    result = json.loads(capsys.readouterr().out)
    assert (result["needed"]["participants"], result["asked"]["power"]) == (12, 0)

    with pytest.raises(CommandError, match="--difference and --sd"):
        call_command("power")
