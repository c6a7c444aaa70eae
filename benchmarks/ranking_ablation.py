"""What each part of the `topics` ranking contributes, the topic model above all.

    python -m benchmarks.ranking_ablation FOLDER

FOLDER holds one folder for each judged collection, with docs.jsonl, queries.tsv and qrels.txt.
"Query" is nDCG@10 for the query alone. "Ticks" is nDCG@10 over the papers not yet seen, after
ticking the relevant ones among BM25's first ten.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks.prepared import add_home_argument, set_up, trained

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
add_home_argument(parser)
arguments = parser.parse_args()
set_up(arguments.home)

# ruff: noqa: E402
import ir_measures
import numpy as np

from search.batch import ranking
from search.ranking.matching import Match
from search.ranking.recipe import Likeness, Recipe
from search.ranking.scores import best
from search.state import SearchState, Tick
from search.systems import topics
from search.systems.current import system_of
from search.systems.settings import SystemSettings
from search.systems.system import System

Ranker = Callable[[System, SearchState], list[str]]
FULL = Recipe()


@dataclass(frozen=True)
class Case:
    state: SearchState
    grades: dict[str, int]
    seen: frozenset[str] = frozenset()


def built_in(kind: str) -> Ranker:
    return lambda system, state: ranking(system.with_settings(kind=kind), state)


def rm3(system: System, state: SearchState) -> list[str]:
    """BM25 with half its weight on the twenty likeliest words of the ticked papers."""
    index, match = system.index, Match(system.index, state)
    likelihood: Counter[int] = Counter()
    for tick in state.ticks:
        terms, counts, _ = index.vector(index.find_id(tick.value))
        rare = index.vocabulary.paper_counts[terms] <= 0.1 * len(index)
        likelihood.update(dict(zip(terms[rare].tolist(), counts[rare] / counts.sum(), strict=True)))

    added = dict(likelihood.most_common(20))
    scale = max(sum(match.counts.values()), 1) / (sum(added.values()) or 1)
    weights = Counter(match.counts)
    weights.update({term: scale * weight for term, weight in added.items()})
    return [index.ids[doc] for doc in best(match.scores(dict(weights)), 100)]


def blend(likeness: dict[str, float] | None = None, **changes: Any) -> Ranker:
    def changed(weights: Likeness) -> Likeness:
        return replace(weights, **(likeness or {}))

    recipe = replace(FULL, guessed=changed(FULL.guessed), ticked=changed(FULL.ticked), **changes)

    def rank(system: System, state: SearchState) -> list[str]:
        plain = system.with_settings(page_size=30, explanations=False, browsing=False)
        return [hit.paper for hit in topics.results(plain, state, recipe).hits]

    return rank


RANKERS = {
    "`topics-classic`": built_in("topics-classic"),
    "`keyword` (BM25)": built_in("keyword"),
    "BM25 with RM3 on the ticks": rm3,
    "`topics`": blend(),
    "without the topic model": blend({"topics": 0}),
    "without similarity in words": blend({"words": 0}),
    "without expansion": blend({"expansion": 0}),
    "without neighbours": blend(neighbours=0),
    "without burstiness, titles and adjacency": blend(burstiness=0, title=0, adjacency=0),
    "the query's words and the topic model only": blend({"words": 0, "expansion": 0}, neighbours=0),
    "the query's words only": blend({"words": 0, "expansion": 0, "topics": 0}, neighbours=0),
}


def read_cases(folder: Path, system: System) -> tuple[list[Case], list[Case]]:
    judgments: dict[str, dict[str, int]] = defaultdict(dict)
    for judgment in ir_measures.read_trec_qrels(str(folder / "qrels.txt")):
        if judgment.relevance > 0:
            judgments[judgment.query_id][judgment.doc_id] = judgment.relevance

    alone, ticked = [], []
    for line in (folder / "queries.tsv").read_text(encoding="utf-8").splitlines():
        name, text = line.split("\t", 1)
        if grades := judgments[name]:
            state = SearchState(query=text)
            alone.append(Case(state, grades))
            seen = built_in("keyword")(system, state)[:10]
            ticks = [Tick("paper", paper) for paper in seen if paper in grades]
            unseen = {paper: grade for paper, grade in grades.items() if paper not in seen}
            if ticks and unseen:
                ticked.append(Case(state.ticked(*ticks), unseen, frozenset(seen)))
    return alone, ticked


def ndcg(rank: Ranker, system: System, cases: list[Case]) -> np.ndarray:
    run = {
        str(n): {p: -float(i) for i, p in enumerate(rank(system, case.state)) if p not in case.seen}
        for n, case in enumerate(cases)
    }
    grades = {str(n): case.grades for n, case in enumerate(cases)}
    values = np.zeros(len(cases))
    for row in ir_measures.iter_calc([ir_measures.nDCG @ 10], grades, run):
        values[int(row.query_id)] = row.value
    return values


def difference(ones: list[np.ndarray], others: list[np.ndarray]) -> str:
    """The mean over collections, with a 95% bootstrap interval over each one's queries."""
    rng = np.random.default_rng(0)
    gaps = [one - other for one, other in zip(ones, others, strict=True)]
    resampled = np.mean([rng.choice(gap, (2000, len(gap))).mean(axis=1) for gap in gaps], axis=0)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return f"{np.mean([gap.mean() for gap in gaps]):+.3f} ({low:+.3f} to {high:+.3f})"


def main() -> None:
    scores: dict[tuple[str, int], list[np.ndarray]] = defaultdict(list)
    for folder in sorted(path for path in arguments.folder.iterdir() if path.is_dir()):
        system = system_of(trained(folder.name, folder / "docs.jsonl"), SystemSettings())
        for stage, cases in enumerate(read_cases(folder, system)):
            for name, rank in RANKERS.items():
                scores[name, stage].append(ndcg(rank, system, cases))
            means = (f"{scores[name, stage][-1].mean():.3f}" for name in RANKERS)
            print(folder.name, ("query", "ticks")[stage], f"(n={len(cases)})", *means, flush=True)

    print("\n| Ranking | Query | Against `topics` | Ticks | Against `topics` |")
    print("|---|---|---|---|---|")
    for name in RANKERS:
        cells = [name]
        for stage in (0, 1):
            own, full = scores[name, stage], scores["`topics`", stage]
            cells.append(f"{np.mean([values.mean() for values in own]):.3f}")
            cells.append("" if own is full else difference(own, full))
        print("|", " | ".join(cells), "|")


main()
