"""Precision and recall of the saved papers. An unjudged paper is neither right nor wrong."""

from collections.abc import Mapping, Sequence


class Judgments:
    def __init__(self, grades: Mapping[str, int]) -> None:
        # Collections find an id in any letter case, and so do judgments.
        self._is_relevant = {paper.lower(): grade > 0 for paper, grade in grades.items()}
        self._n_relevant = sum(self._is_relevant.values())

    def measures(self, saved: Sequence[str]) -> dict[str, float | None]:
        verdicts = [self._is_relevant.get(paper.lower()) for paper in saved]
        found, unjudged = verdicts.count(True), verdicts.count(None)
        judged = len(saved) - unjudged
        return {
            "precision": found / judged if judged else None,
            "recall": found / self._n_relevant if self._n_relevant else None,
            "papers_unjudged": unjudged,
        }
