"""Peak memory and CPU time of `berrypick ingest` on a generated file like the Kaggle snapshot.

Usage: python -m benchmarks.ingest_memory [--records N] [--limit-mb MB]
Two million records need about 5 GB of free disk.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

MANAGE = Path(__file__).parents[1] / "manage.py"
CATEGORIES = ["cs.IR", "cs.LG stat.ML", "math.CO cs.DM", "hep-th", "astro-ph.GA", "quant-ph"]


def generate(path: Path, records: int) -> None:
    """Every title, DOI and author list differs, so that no cache or index stays small."""
    generator = random.Random(1)
    words = ["".join(generator.choices("etaoinshrdlu", k=6)) for _ in range(50_000)]
    abstracts = [" ".join(generator.choices(words, k=130)) for _ in range(1000)]
    with path.open("w", encoding="utf-8") as file:
        for number in range(records):
            month, serial = divmod(number, 10_000)
            year = 2007 + month // 12
            record = {
                "id": f"{year % 100:02}{month % 12 + 1:02}.{serial:05}",
                "title": " ".join(generator.choices(words, k=9)),
                "doi": f"10.5555/{generator.getrandbits(60):x}",
                "categories": generator.choice(CATEGORIES),
                "abstract": generator.choice(abstracts),
                "versions": [{"version": "v1", "created": f"Mon, 2 Apr {year} 19:18:42 GMT"}],
                "authors_parsed": [
                    [word.title() for word in generator.choices(words, k=2)] for _ in range(3)
                ],
            }
            file.write(json.dumps(record) + "\n")


def measure(folder: Path, file: Path) -> tuple[int, float, float]:
    """The papers added, the peak in MB, and the CPU seconds."""
    command = [sys.executable, str(MANAGE), "ingest", file.stem, str(file), "--json"]
    environment = {**os.environ, "BERRYPICK_HOME": str(folder / "home")}
    environment.pop("DATABASE_URL", None)
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The ingest failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return json.loads(output)["added"], peak, usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=2_000_000)
    parser.add_argument("--limit-mb", type=float, default=500)
    arguments = parser.parse_args()

    for records in (arguments.records // 10, arguments.records):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "generated.jsonl"
            generate(file, records)
            added, peak, seconds = measure(Path(folder), file)
            size = file.stat().st_size / 1e6
        print(f"{records:,} records, {size:,.0f} MB: peak {peak:.0f} MB, {seconds:.1f} s of CPU")
        if added != records or peak > arguments.limit_mb:
            sys.exit(f"Failed: {added:,} papers were added, with a peak of {peak:.0f} MB.")


if __name__ == "__main__":
    main()
