"""What `berrypick --help` and one `berrypick search` cost, in bare Django start-ups.

Usage: python -m benchmarks.startup CORPUS

A bare start-up is `django.setup()` with no apps. Each figure is the median of 15 turns.
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.commands import MANAGE
from benchmarks.prepared import add_home_argument, set_up, trained

TURNS = 15
BARE = "import django.conf; django.conf.settings.configure(); django.setup()"


def seconds(arguments: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--collection", default="arxiv", help="its name in the data folder")
    add_home_argument(parser)
    args = parser.parse_args()
    set_up(args.home)
    name = trained(args.collection, args.corpus).collection.name

    commands = {
        "bare Django": ["-c", BARE],
        "--help": [str(MANAGE), "--help"],
        "search": [str(MANAGE), "search", name, "neural networks"],
        "search, misspelt": [str(MANAGE), "search", name, "neurral networks"],
    }
    turns = [[seconds(arguments) for arguments in commands.values()] for _ in range(TURNS)]
    medians = [statistics.median(times) for times in zip(*turns, strict=True)]
    for label, median in zip(commands, medians, strict=True):
        print(f"{label:18}{1000 * median:6.0f} ms{median / medians[0]:6.2f}x")


if __name__ == "__main__":
    main()
