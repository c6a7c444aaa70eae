"""Ranking against tantivy, the cost of whole pages, and the first search after start-up.

    python -m benchmarks.search_speed CORPUS.jsonl.xz

Times are the process's CPU time. Queries are runs of one to five words from random titles, and
each is used once, so that no cache answers.
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.prepared import add_home_argument, set_up, trained

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--collection", default="arxiv", help="its name in the data folder")
parser.add_argument("--queries", type=int, default=300)
add_home_argument(parser)
arguments = parser.parse_args()
set_up(arguments.home)

# ruff: noqa: E402
import tantivy
from django.test import RequestFactory

from lda.text.stop_words import stop_words
from search.index.reader import Index
from search.pages.build import build_page
from search.pages.frame import Frame
from search.pages.render import render_page
from search.ranking.matching import Match
from search.state import SearchState, Tick
from search.systems import keyword
from search.systems.current import system_of
from search.systems.settings import BUILT_IN_KINDS, SystemSettings
from search.systems.system import System
from search.systems.warm import warm

RANDOM = random.Random(0)
TURN = 100  # Queries before the next ranker's turn, so that a busy spell falls on all alike.
FRAME = Frame(save_url="/save", export_url="/export", trail_scope="trail")


def milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> list[float]:
    times = []
    for each in inputs:
        start = time.process_time()
        work(each)
        times.append(1000 * (time.process_time() - start))
    return times


def new_queries(index: Index, count: int, shortest: int = 1) -> list[str]:
    """Without stop words, which tantivy would search for and Berrypick would not."""
    queries: list[str] = []
    while len(queries) < count:
        title = index.paper(RANDOM.randrange(len(index))).title.lower()
        words = [w for w in re.findall("[a-z]{2,}", title) if w not in stop_words("english")]
        length = RANDOM.randint(shortest, 5)
        if len(words) >= length:
            start = RANDOM.randint(0, len(words) - length)
            queries.append(" ".join(words[start : start + length]))
    return queries


def tantivy_search(index: Index) -> Callable[[str], object]:
    """The same text in one field and one segment, in memory: tantivy at its fastest."""
    schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem").build()
    peer = tantivy.Index(schema)
    writer = peer.writer(heap_size=500_000_000, num_threads=1)
    for paper in map(index.paper, range(len(index))):
        text = " ".join([paper.title, paper.abstract, *paper.authors])
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    peer.reload()
    searcher = peer.searcher()

    def search(query: str, count: bool = True) -> object:
        found = searcher.search(peer.parse_query(query, ["text"]), 10, count)
        if '"' in query and not found.hits:  # Berrypick falls back to a phrase's words.
            return search(query.strip('"'), count)
        return found

    return search


def compare_ranking(system: System) -> None:
    index, peer = system.index, tantivy_search(system.index)
    rankers: dict[str, Callable[[str], object]] = {
        "Berrypick": lambda query: keyword.rank(system, Match(index, SearchState(query=query)), 10),
        "tantivy": peer,
        "tantivy, not counting the matches": lambda query: peer(query, False),  # type: ignore[call-arg]
    }
    for rank in rankers.values():
        milliseconds(rank, new_queries(index, 1000))

    phrases = [f'"{" ".join(q.split()[:2])}"' for q in new_queries(index, 1000, shortest=2)]
    for label, queries in {"words": new_queries(index, 1000), "phrases": phrases}.items():
        print(f"The ten best papers and the number of matches, for 1,000 queries of {label}:")
        timings: dict[str, list[float]] = {name: [] for name in rankers}
        for start, name in product(range(0, len(queries), TURN), rankers):
            timings[name] += milliseconds(rankers[name], queries[start : start + TURN])
        means = []
        for name, times in timings.items():
            means.append(statistics.mean(times))
            print(
                f"  {name:<35} median {statistics.median(times):.3f} ms, mean {means[-1]:.3f} ms"
                f" ({means[-1] / means[0]:.2f} times Berrypick's)"
            )


def serve(system: System, address: str) -> str:
    request = RequestFactory().get(f"/?{address}")
    return render_page(request, system, build_page(system, request.GET), FRAME)


def ticked_addresses(system: System, count: int) -> list[str]:
    """Each with five papers ticked, from among the query's own best matches."""
    addresses = []
    for query in new_queries(system.index, count):
        state = SearchState(query=query)
        docs, _ = keyword.rank(system.with_settings(kind="keyword"), Match(system.index, state), 5)
        state = state.ticked(*(Tick("paper", system.index.ids[doc]) for doc in docs))
        addresses.append(state.but(applied=state.ticks).query_string())
    return addresses


def time_pages(system: System) -> None:
    (start_up,) = milliseconds(warm, [system])
    addresses = ticked_addresses(system, arguments.queries)
    times = milliseconds(lambda address: serve(system, address), addresses)
    print(
        f"  {system.settings.kind:<15} mean {statistics.mean(times):.1f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.1f} ms; "
        f"the first {times[0]:.1f} ms, after {start_up:.0f} ms of warming"
    )


def main() -> None:
    record = trained(arguments.collection, arguments.corpus)
    print(f"{record.index.size:,} papers, {record.n_topics} topics")
    print("A whole page of results, from query string to HTML, with five papers ticked:")
    for kind in BUILT_IN_KINDS:
        time_pages(system_of(record, SystemSettings(kind=kind)))
    compare_ranking(system_of(record, SystemSettings(kind="keyword")))


main()
