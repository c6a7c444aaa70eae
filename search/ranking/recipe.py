"""The weights of the `topics` ranking. The best match for the query's own words scores 1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Likeness:
    """How much it counts to resemble some example papers, in each of three ways."""

    expansion: float
    words: float
    topics: float


@dataclass(frozen=True)
class Recipe:
    """One set serves every collection. benchmarks/ranking_ablation.py sets each to zero in turn."""

    burstiness: float = 0.5
    title: float = 0.15
    adjacency: float = 0.3

    # The best first matches stand in as examples, with less trust, until a paper is ticked.
    guessed: Likeness = Likeness(expansion=0.7, words=0.5, topics=0.2)
    ticked: Likeness = Likeness(expansion=1.0, words=3.0, topics=0.6)
    unwanted: Likeness = Likeness(expansion=0.0, words=2.0, topics=0.4)
    # A near twin of an example counts for no more than a paper with this cosine.
    twin: float = 0.35
    n_guesses: int = 5
    n_expansion_terms: int = 30

    # A ticked keyword, topic or author, for the paper that fits it best.
    tick: float = 1.7
    # Beside such a tick, what likeness gives the ten most alike papers on average.
    rival_likeness: float = 1.75
    # What ticks are worth to a paper with none of the query's words; 1 to its best match.
    off_query: float = 0.6

    neighbours: float = 0.6
    n_neighbours: int = 5
    pool: int = 120
