"""The `topics` ranking: a sum of parts, so that each result can be explained by its own score.

Cheap parts are scored for the whole collection. The best papers by those form a pool, which the
costly parts then reorder.
"""

from collections.abc import Sequence

import numpy as np

from search.ranking.feedback import Example, Part, direct_evidence, subject_of
from search.ranking.known_items import named_authors
from search.ranking.matching import Match
from search.ranking.recipe import Likeness, Recipe
from search.ranking.scores import best, scaled
from search.ranking.vectors import Vectors, neighbour_weights
from search.ranking.words import name_scores, word_scores
from search.state import Tick
from search.store import Array
from search.topic_models.reader import Model


class Blend:
    """Ranks on construction. Ticked papers are left out: the searcher has them already."""

    def __init__(
        self, match: Match, model: Model | None, ticks: Sequence[Tick], recipe: Recipe
    ) -> None:
        self.index, self.model, self.recipe = match.index, model, recipe
        self.match = match
        self.named = named_authors(self.index, match.query)
        is_full_name = self.named and len(match.sequence) > 1
        self.words = name_scores(match, self.named) if is_full_name else word_scores(match, recipe)
        self.parts: list[Part] = []
        self.examples = Example.of_ticks(self.index, model, ticks)
        self.ticked = [subject_of(self.index, tick) for tick in ticks if tick.kind == "paper"]
        self._reach = self._tick_reach(ticks)

        self.first_pass = self.words.copy()
        self._add_direct_evidence([tick for tick in ticks if tick.kind != "paper"])
        self.first_pass[self.ticked] = 0
        self.target, self._likeness, self._likeness_kind = self._choose_target()
        self.expansion = self._expand()

        # The expansion foretells a paper's likeness, which only papers in the pool can be given.
        self._promise = self.expansion * np.float32(self._likeness.words / 3)
        self._promise += self.first_pass
        self._promise *= (is_found := self.first_pass > 0)
        self.total = int(np.count_nonzero(is_found))
        self.pool = np.sort(best(self._promise, recipe.pool))
        self.vectors = Vectors.of(self.index, self.pool)
        self.pool_scores = self._rescore()

    def top(self, count: int) -> Array:
        docs = self.pool[np.argsort(-self.pool_scores, kind="stable")]
        if count <= len(docs):
            return docs[:count]
        return np.concatenate([docs, best(self._promise, count)[len(docs) :]])

    def breakdown(self, docs: Array) -> dict[tuple[str, str], Array]:
        """Each part of these papers' scores, by its kind and the tick behind it."""
        parts = {("words", ""): self.words[docs], (self._likeness_kind, ""): self.expansion[docs]}
        for part in self.parts:
            parts[part.kind, part.value] = parts.get((part.kind, part.value), 0) + part.at(docs)
        return parts

    def _tick_reach(self, ticks: Sequence[Tick]) -> Array:
        """How far ticks and examples can lift each paper: a new query outweighs old ticks."""
        if any(tick.more for tick in ticks) and self.words.max():
            reach = self.words * np.float32(1 - self.recipe.off_query)
            reach += np.float32(self.recipe.off_query)
        else:
            reach = np.ones(len(self.index), np.float32)
        if self.match.allowed is not None:
            reach *= self.match.allowed
        return reach

    def _add_direct_evidence(self, ticks: list[Tick]) -> None:
        n_wanted = sum(tick.more for tick in ticks)
        for tick in ticks:
            weight = self.recipe.tick / (n_wanted**0.5 if tick.more else 1)
            part = direct_evidence(self.index, self.model, tick, weight)
            if tick.more:
                part.scores[:] *= self._reach[part.docs]
            self.first_pass[part.docs] += part.scores
            self.parts.append(part)

    def _choose_target(self) -> tuple[Example | None, Likeness, str]:
        if wanted := [example for tick, example in self.examples.items() if tick.more]:
            return Example.merged(wanted), self.recipe.ticked, "likeness"

        guesses = best(self.first_pass, self.recipe.n_guesses)
        if not len(guesses):
            return None, self.recipe.guessed, "related"
        trust = scaled(self.first_pass[guesses]) ** 4
        target = Example.of_papers(self.index, self.model, guesses, trust)
        return target, self.recipe.guessed, "related"

    def _expand(self) -> Array:
        if self.target is None:
            return np.zeros_like(self.words)
        expansion = self.target.words.expansion(self.index, self.recipe.n_expansion_terms)
        expansion[self.ticked] = 0
        expansion *= np.float32(self._likeness.expansion / (expansion.max() or 1))
        expansion *= self._reach
        self.first_pass += expansion
        return expansion

    def _balance(self, likeness: Array) -> float:
        """Ticked papers share the page with a ticked keyword, however many near twins they have."""
        has_rival = any(part.scores.max(initial=0) > 0 for part in self.parts)
        if not has_rival or self._likeness_kind != "likeness":
            return 1
        expansion = self.expansion[self.pool]
        if not len(page := best(likeness + expansion, 10)):
            return 1
        room = self.recipe.rival_likeness - expansion[page].mean()
        return float(np.clip(room / max(likeness[page].mean(), 1e-6), 0.2, 1.2))

    def _rescore(self) -> Array:
        pool, recipe = self.pool, self.recipe
        added: list[tuple[str, Array]] = []
        if self.target is not None:
            words, topics = self.target.likeness(
                self.model, pool, self.vectors, self._likeness, recipe.twin
            )
            reach = self._reach[pool] * self._balance(words + topics)
            added += [(self._likeness_kind, words * reach), ("mixture", topics * reach)]
        if unwanted := [example for tick, example in self.examples.items() if not tick.more]:
            target = Example.merged(unwanted)
            words, topics = target.likeness(self.model, pool, self.vectors, recipe.unwanted, twin=1)
            added.append(("unwanted", -np.maximum(words + topics, 0)))

        scores = self.first_pass[pool] + sum(scores for _, scores in added)
        # Papers that resemble each other tend to be relevant together (Diaz 2005).
        weights = neighbour_weights(self.vectors.similarities(), recipe.n_neighbours)
        added.append(("neighbours", recipe.neighbours * (weights @ scores)))

        self.parts += [Part(kind, pool, scores) for kind, scores in added]
        return scores + added[-1][1]
