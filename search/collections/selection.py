"""Which of a file's records are wanted, as papers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from search.collections.summary import Summary
from search.papers import Paper
from search.readers.dates import parse_date
from search.readers.records import Deleted, Entry, Skipped, to_paper


@dataclass(frozen=True)
class Filters:
    """Any of the categories, where "cs" covers "cs.AI". Dates may be years, and are inclusive."""

    categories: Sequence[str] = ()
    since: str = ""
    until: str = ""

    @classmethod
    def typed(cls, categories: str, since: str, until: str) -> "Filters":
        """From what a person typed, with commas between the categories."""
        names = (name.strip().removesuffix("*").rstrip(".") for name in categories.split(","))
        return cls([name for name in names if name], since, until)

    def admit(self, categories: Sequence[str], date: str) -> bool:
        if (self.since or self.until) and not date:
            return False
        if date < self.since[: len(date)] or (self.until and date[: len(self.until)] > self.until):
            return False
        return not self.categories or any(
            f"{name.strip()}.".casefold().startswith(f"{wanted}.".casefold())
            for name in categories
            for wanted in self.categories
        )


def select(
    entries: Iterable[Entry], filters: Filters, summary: Summary
) -> Iterator[tuple[str, Paper | Deleted]]:
    """The wanted papers and the deletions, with their places. The rest go into the summary."""
    for entry in entries:
        if isinstance(entry, Skipped):
            summary.note("skipped", entry.where, reason=entry.reason)
            continue
        if isinstance(entry, Deleted):
            yield entry.where, entry
            continue
        date, warning = parse_date(entry.date[:100], entry.date_order)
        if not filters.admit(entry.categories, date):
            summary.counts["filtered"] += 1
            continue
        paper = to_paper(entry, date)
        if not paper.title and not paper.abstract:
            summary.note("skipped", entry.where, reason="it has neither a title nor an abstract")
            continue
        if warning:
            summary.note("warnings", entry.where, paper.title, warning)
        yield entry.where, paper
