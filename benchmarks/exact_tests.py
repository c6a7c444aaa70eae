"""Exact tests against R's coin, on a simulated crossover study. Needs R with coin.

Usage: python -m benchmarks.exact_tests [--participants N] [--measures N]
"""

import argparse
import subprocess
import time
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from analysis.stats.analyse import analyse
from analysis.stats.tidy import COLUMNS
from studies.designs import build_sequences

# Only coin's part is timed: not R's start, nor reading and arranging the table.
TIMED_IN_R = """
tidy <- read_tidy("tidy.csv")
pairs <- lapply(unique(tidy$measure), function(m) complete_cells(cells_of(tidy, m), c("a", "b")))
used <- system.time(p <- sapply(pairs, function(pair) crossover(pair[[1]], pair[[2]])$p))
cat(format(c(used[["user.self"]] + used[["sys.self"]], p), digits = 15))
"""


def simulated_table(participants: int, measures: int) -> pd.DataFrame:
    """Scores in steps of 2.5, as SUS has, so that there are many ties."""
    random = np.random.default_rng(1)
    sequences = build_sequences("within", ("a", "b"), ("s", "t"))
    rows = [
        (person, system, task, period, f"m{measure}", 2.5 * round(random.normal(26 + period, 5)))
        for person in range(participants)
        for period, (system, task) in enumerate(sequences[person % 4].periods, start=1)
        for measure in range(measures)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=200)
    parser.add_argument("--measures", type=int, default=20)
    options = parser.parse_args()
    table = simulated_table(options.participants, options.measures)

    analyse(simulated_table(8, 1), diagnostics=False)  # Loads the compiled kernel.
    began = time.process_time()
    ours = [comparison.p for comparison in analyse(table, diagnostics=False).comparisons]
    seconds = time.process_time() - began

    with TemporaryDirectory() as folder:
        table.to_csv(Path(folder) / "tidy.csv", index=False)
        script = files("analysis.stats").joinpath("reproduce.R").read_text() + TIMED_IN_R
        (Path(folder) / "timed.R").write_text(script)
        printed = subprocess.check_output(["Rscript", "timed.R"], cwd=folder, text=True)
    peer_seconds, *theirs = map(float, printed.split())

    np.testing.assert_allclose(np.array(ours, dtype=float), theirs, rtol=1e-6)
    print(f"Berrypick, with intervals and the signed-rank test too: {seconds:.2f} s of CPU")
    print(f"coin, the same {len(ours)} p-values alone: {peer_seconds:.2f} s of CPU")
    print(f"Ratio: {peer_seconds / seconds:.1f}")


if __name__ == "__main__":
    main()
