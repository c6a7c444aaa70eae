"""The downloads that the exports' page offers, each built once for the data as they are."""

from dataclasses import dataclass
from pathlib import Path

from analysis import cache
from analysis.selection import Selection
from jobs.progress import Progress, silent


@dataclass(frozen=True)
class Download:
    file: str
    title: str
    description: str
    can_identify: bool = False
    """Whether an owner may add the recruitment ids."""


DOWNLOADS = {
    "csv": Download(
        "tables.zip",
        "CSV tables",
        "Tidy and wide measures, participants, answers, marks, saved papers and a codebook.",
        can_identify=True,
    ),
    "xlsx": Download(
        "data.xlsx", "Excel workbook", "The same tables, one to a sheet.", can_identify=True
    ),
    "spss": Download("wide.sav", "SPSS file", "A row for each analysed participant, with labels."),
    "events": Download(
        "events.jsonl", "Events", "The whole log as JSON Lines, an event to a line."
    ),
    "bundle": Download(
        "replication.zip",
        "Replication bundle",
        "The definition, all data, the model’s settings and checksum, and an R script that "
        "reproduces the primary tests. It holds what participants wrote: keep it in the team.",
    ),
    "public": Download(
        "replication-public.zip",
        "Public replication bundle",
        "The same for publishing: only those who agreed to sharing, under fresh ids, with "
        "relative times and no free text.",
    ),
}


def product(kind: str, with_ids: bool) -> str:
    return f"{kind}-identified" if with_ids else kind


def build_export(
    selection: Selection, kind: str, with_ids: bool, progress: Progress = silent
) -> Path:
    """The folder that holds the current file of this kind."""

    def write(current: Selection, folder: Path) -> None:
        from analysis.exports.files import Export

        Export(current, progress).write(kind, folder, with_ids)

    return cache.build(selection, product(kind, with_ids), write)
