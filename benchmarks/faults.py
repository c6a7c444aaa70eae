"""Kills the server and its worker under load, then looks for all that they had acknowledged.

Usage: python -m benchmarks.faults CORPUS [--people 200] [--kills 20]
"""

import argparse
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.crowd import staff
from benchmarks.crowd.scratch import scratch_site
from benchmarks.crowd.site import Server, Site

PATIENCE_SECONDS = 90


def run_with_kills(site: Site, people: int, kills: int, pause: float, searches: int) -> list[str]:
    """Returns what went wrong. Reports are built and answers graded throughout."""
    stop, chance = threading.Event(), random.Random(0)
    # A run has about this many pauses. The kills are spread over its first four fifths.
    between_kills = 0.8 * pause * (2 * searches + 19) / kills

    with Server(site.installation) as server, ThreadPoolExecutor() as pool:
        reporter, grader = (site.researcher(server.port, PATIENCE_SECONDS) for _ in range(2))
        meanwhile = [
            pool.submit(staff.keep_reporting, reporter, site.slug, stop),
            pool.submit(staff.keep_grading, grader, site.slug, stop, site.held),
        ]
        habits = {"pause": pause, "searches": searches, "patience": PATIENCE_SECONDS}
        crowd = pool.submit(site.send_crowd, [server.port], people, **habits)

        problems = []
        try:
            for number in range(kills):
                time.sleep(between_kills * chance.uniform(0.8, 1.2))
                if crowd.done():
                    problems.append(f"the crowd had left before kill {number + 1}")
                server.kill()
                server.start()
            problems += map(str, crowd.result())
        finally:
            stop.set()
        problems += [str(error) for work in meanwhile if (error := work.exception())]
    return problems + site.discrepancies(people)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()

    with scratch_site(args.corpus, args.people) as site:
        problems = run_with_kills(site, args.people, args.kills, pause=5, searches=8)
    print(f"{args.kills} kills; {len(site.waits.retries):,} requests were sent again")
    print(f"{len(problems)} problems in {site.tally()}", *problems[:10], sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
