"""How `ingest` and `train` grow from a corpus to a generated one ten times its size.

Usage: python -m benchmarks.scaling PAPERS.jsonl[.xz] [--factor 10] [--sweeps 20]

Each further copy of a paper has new authors and a new word, so that the vocabulary grows with the
corpus, and faster than a real one's. Ten copies of 78,129 abstracts need 7 GB of free disk.
"""

import argparse
import json
import lzma
import sys
import tempfile
from pathlib import Path
from string import ascii_lowercase

from benchmarks.commands import Cost, measure

# Timings vary by about this much from run to run.
TOLERANCE = 1.1

_DIGITS_TO_LETTERS = str.maketrans("0123456789", ascii_lowercase[:10])


def generate(source: Path, target: Path, copies: int) -> None:
    opener = lzma.open if source.suffix == ".xz" else open
    with opener(source, "rt", encoding="utf-8") as lines, target.open("w") as file:
        for number, paper in enumerate(map(json.loads, lines)):
            for copy in range(copies):
                mark = f"{copy:03}".translate(_DIGITS_TO_LETTERS)
                word = mark + str(number).translate(_DIGITS_TO_LETTERS)
                generated = paper | {
                    "id": word,
                    "url": "",
                    "title": f"{paper['title']} {word}",
                    "authors": [name + mark for name in paper["authors"]],
                }
                file.write(json.dumps(generated) + "\n")


def run(source: Path, copies: int, sweeps: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        home, papers = Path(folder) / "home", Path(folder) / "papers.jsonl"
        generate(source, papers, copies)
        measure(home, "migrate")
        costs = {"ingest": measure(home, "ingest", "generated", papers)}
        papers.unlink()
        costs["train"] = measure(home, "train", "generated", "--topics", 200, "--sweeps", sweeps)
    for command, cost in costs.items():
        print(f"{copies:3} times, {command}: {cost}", flush=True)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--factor", type=int, default=10)
    parser.add_argument("--sweeps", type=int, default=20)
    arguments = parser.parse_args()

    small, large = (run(arguments.papers, n, arguments.sweeps) for n in (1, arguments.factor))
    worst = 0.0
    for command in small:
        cpu = large[command].cpu_seconds / small[command].cpu_seconds
        memory = large[command].peak_mb / small[command].peak_mb
        worst = max(worst, cpu, memory)
        print(f"{command}: {cpu:.1f} times the CPU time, {memory:.1f} times the memory")
    if worst > TOLERANCE * arguments.factor:
        sys.exit("Missed: something grows faster than the corpus.")


if __name__ == "__main__":
    main()
