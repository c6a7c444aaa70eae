"""Time `report` and `export` on 500 participants with a million events.

Usage: python -m benchmarks.report [--participants N] [--events N] [--keep FOLDER]

Twenty runs are simulated, and the rest are copies with fresh ratings and longer logs, written as
if twenty people took part at once. The peer is a lower bound on doing it by hand: pandas reading
the exported log and counting events by participant, with no statistics and no figures.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import chain, zip_longest
from pathlib import Path

ROOT = Path(__file__).parents[1]
ORIGINALS = 20
PEER = """
import sys, pandas
columns = ["participant", "system", "kind"]
chunks = pandas.read_json(sys.argv[1], lines=True, chunksize=50_000)
pandas.concat(chunk[columns] for chunk in chunks).value_counts()
"""


def measure(*arguments):
    """Wall-clock seconds, CPU seconds and peak megabytes of a Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def berrypick(*arguments):
    return measure(ROOT / "manage.py", *arguments)


def copy_of(row, **changes):
    values = {f.attname: getattr(row, f.attname) for f in row._meta.fields if not f.primary_key}
    return type(row)(**values | changes)


def copy_run(original, number, chance):
    """Returns the steps' new ids."""
    from studies.models import Answer, RunStep, SavedPaper, Stream

    run = copy_of(original, number=number, key=f"copy-{number}")
    run.save()
    steps = list(original.steps.all())
    copies = RunStep.objects.bulk_create(copy_of(step, run_id=run.pk) for step in steps)
    ids = {step.pk: copy.pk for step, copy in zip(steps, copies, strict=True)}
    for model in (Answer, SavedPaper, Stream):
        rows = [
            copy_of(row, step_id=ids[row.step_id]) for row in model.objects.filter(step__in=ids)
        ]
        for row in rows:
            if model is Answer and row.number is not None:
                row.number = min(5, max(1, row.number + chance.choice((-1, 0, 0, 1))))
        model.objects.bulk_create(rows)
    return ids


def longer_log(original, ids, length, chance):
    """The original's events, and then those of its searches again and again, in time order."""
    from studies.models import Event

    events = list(Event.objects.filter(step__run=original))
    searching = list(Event.objects.filter(step__run=original, step__kind="search"))
    log = [copy_of(event, step_id=ids[event.step_id]) for event in events]
    for event in chance.choices(searching, k=max(0, length - len(log))):
        at = event.at + chance.randint(0, 20_000)
        log.append(copy_of(event, step_id=ids[event.step_id], at=at, number=None))
    return sorted(log, key=lambda event: event.at)


def multiply(participants, events):
    os.environ["DJANGO_SETTINGS_MODULE"] = "berrypick.settings"
    sys.path.insert(0, str(ROOT))
    import django

    django.setup()
    from django.db import transaction

    from studies.models import Event, Run

    chance, originals = random.Random(1), list(Run.objects.all())
    length = -(-(events - Event.objects.count()) // (participants - ORIGINALS))
    for start in range(ORIGINALS, participants, ORIGINALS):
        with transaction.atomic():
            logs = [
                longer_log(original, copy_run(original, number + 1, chance), length, chance)
                for original, number in zip(originals, range(start, participants), strict=False)
            ]
            Event.objects.bulk_create(filter(None, chain.from_iterable(zip_longest(*logs))))


def prepare(home, options):
    berrypick("ingest", "sample", *sorted((ROOT / "fixtures" / "sample").glob("*.jsonl")))
    berrypick("train", "sample")
    berrypick("study", "load", ROOT / "fixtures" / "studies" / "example.yaml")
    berrypick("simulate", "example", "--participants", ORIGINALS)
    # In a process of its own, since a child's peak memory starts from its parent's.
    measure(
        __file__,
        "--multiply",
        f"--participants={options.participants}",
        f"--events={options.events}",
    )
    berrypick("report", "example", "--simulated", "--out", home / "out")  # Compiles the kernels.


def time_everything(home):
    out = home / "out"
    shutil.rmtree(home / "studies", ignore_errors=True)
    arguments = "example", "--simulated", "--out", out
    results = {
        "report, from nothing": berrypick("report", *arguments),
        "report, unchanged data": berrypick("report", *arguments),
        "export, every format": berrypick("export", *arguments),
        "pandas, reading the log": measure("-c", PEER, out / "events.jsonl"),
    }
    with (out / "events.jsonl").open("rb") as log:
        n_events = sum(1 for _ in log)
    n = json.loads((out / "report.json").read_bytes())["n"]
    size = (out / "events.jsonl").stat().st_size / 2**20
    print(f"{n} participants, {n_events:,} events ({size:.0f} MB as JSON Lines)")
    for name, (wall, cpu, megabytes) in results.items():
        print(f"{name:<26}{wall:6.1f} s {cpu:6.1f} s of CPU {megabytes:6.0f} MB")
    ratio = results["pandas, reading the log"][0] / results["report, from nothing"][0]
    print(f"Reading the log in pandas takes {ratio:.1f} times as long as the whole report.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--participants", type=int, default=500)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a data folder to make, or to use again")
    parser.add_argument("--prepare-only", action="store_true")
    parser.add_argument("--multiply", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.participants <= ORIGINALS:
        parser.error(f"--participants must be above {ORIGINALS}")
    if options.multiply:
        multiply(options.participants, options.events)
        return

    os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as scratch:
        home = options.keep or Path(scratch, "home")
        os.environ["BERRYPICK_HOME"] = str(home)
        if not home.exists():
            prepare(home, options)
        if not options.prepare_only:
            time_everything(home)


if __name__ == "__main__":
    main()
