"""How long a crowd waits for `berrypick serve`, each member going through the example study.

Usage: python -m benchmarks.load CORPUS [--people 200] [--during nothing|report|training]
"""

import argparse
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.crowd import staff
from benchmarks.crowd.browser import Browser
from benchmarks.crowd.scratch import scratch_site
from benchmarks.crowd.site import Server, Site


def work_meanwhile(work: str, site: Site, researcher: Browser, stop: threading.Event) -> str:
    if work == "report":
        return f"{staff.keep_reporting(researcher, site.slug, stop)} reports built meanwhile"
    if work == "training":
        ended = staff.wait_for_job(researcher, staff.start_training(researcher, sweeps=20000), stop)
        return "training ended early" if ended else "training throughout"
    return "no job running"


def print_waits(site: Site) -> None:
    waits = dict(site.waits.seconds)
    waits["all but static files"] = list(
        chain(*(seconds for kind, seconds in waits.items() if kind != "static file"))
    )
    print(f"{'':22}{'waits':>7}{'median':>9}{'95th':>9}{'99th':>9}{'longest':>9}  (ms)")
    for kind, seconds in waits.items():
        figures = "".join(f"{1000 * s:9.0f}" for s in np.percentile(seconds, [50, 95, 99, 100]))
        print(f"{kind:22}{len(seconds):7}{figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--searches", type=int, default=8, help="in each task")
    parser.add_argument("--during", choices=["nothing", "report", "training"], default="nothing")
    args = parser.parse_args()

    stop = threading.Event()
    with (
        scratch_site(args.corpus, args.people) as site,
        Server(site.installation) as server,
        ThreadPoolExecutor() as pool,
    ):
        other = pool.submit(work_meanwhile, args.during, site, site.researcher(server.port), stop)
        began = time.monotonic()
        errors = site.send_crowd([server.port], args.people, searches=args.searches)
        stop.set()

        print(f"{args.people} people for {time.monotonic() - began:.0f} s, {other.result()}")
        print_waits(site)
        print(f"{len(errors)} errors", *errors[:3], sep="\n")
        print(f"{len(site.discrepancies(args.people))} discrepancies in {site.tally()}")


if __name__ == "__main__":
    main()
