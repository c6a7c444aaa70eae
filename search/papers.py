"""The record that every reader yields and every collection stores."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Paper:
    """One paper. What its source does not give is empty, never None.

    Authors are written given names first. The date is YYYY, YYYY-MM or YYYY-MM-DD. The URL is
    http or https. Title and abstract keep their LaTeX. The DOI and the arXiv id serve to find
    duplicates.
    """

    id: str
    title: str = ""
    authors: tuple[str, ...] = ()
    abstract: str = ""
    categories: tuple[str, ...] = ()
    date: str = ""
    url: str = ""
    doi: str = ""
    arxiv: str = ""

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None
