"""A zip file from which someone else can check the result, in a full and a public form."""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from django.template.loader import render_to_string

from analysis import stats
from analysis.dataset import Dataset
from analysis.exports.codebook import codebook
from analysis.exports.events import event_chunks
from analysis.exports.formats import csv_member, write_zip
from analysis.exports.table import Table
from jobs.progress import Progress
from studies.definition import yaml_file
from studies.definition.schema import Codes, Definition
from studies.models import Pin


def write_bundle(
    dataset: Dataset, tables: Sequence[Table], path: Path, is_public: bool, progress: Progress
) -> None:
    """Neither form ever holds recruitment ids: `tables` come without them."""
    fresh_ids = _fresh_ids(dataset) if is_public else None
    if fresh_ids is not None:
        tables = [_public_table(table, fresh_ids) for table in tables]
    book = codebook(dataset, tables, is_public).marked(dataset.selection.mode)

    members: list[tuple[str, Iterable[bytes]]] = [
        *((name, [text.encode()]) for name, text in _documents(dataset, fresh_ids)),
        *map(csv_member, (*tables, book)),
        ("events.jsonl", event_chunks(dataset, progress, fresh_ids)),
    ]
    write_zip(path, members)


def _fresh_ids(dataset: Dataset) -> dict[str, str]:
    """In an order that says nothing of who came when. The mapping is not kept."""
    labels = [person.label for person in dataset.participants if person.run.agreed_to_sharing]
    random.SystemRandom().shuffle(labels)
    return {label: f"R{number:03}" for number, label in enumerate(labels, start=1)}


def _public_table(table: Table, fresh_ids: Mapping[str, str]) -> Table:
    """Every table starts with the participant."""
    kept = [n for n, column in enumerate(table.columns) if not column.is_private]
    rows = [
        [fresh_ids[str(row[0])], *(row[n] for n in kept[1:])]
        for row in table.rows
        if row[0] in fresh_ids
    ]
    rows.sort(key=lambda row: str(row[0]))
    return replace(table, columns=[table.columns[n] for n in kept], rows=rows)


def _documents(dataset: Dataset, fresh_ids: Mapping[str, str] | None) -> Iterator[tuple[str, str]]:
    selection, definition, is_public = dataset.selection, dataset.definition, fresh_ids is not None
    context = {
        "selection": selection,
        "is_public": is_public,
        "n_analysed": len(dataset.included),
        "n_shared": sum(person.label in (fresh_ids or ()) for person in dataset.included),
    }
    yield "README.txt", render_to_string("analysis/report/bundle_readme.txt", context)
    yield "study.yaml", yaml_file.dump(_without_secrets(definition) if is_public else definition)
    distinct = {pin.source: pin for pin in dataset.pins.values()}
    described = {source: _describe(pin) for source, pin in distinct.items()}
    by_system = {system: described[pin.source] for system, pin in sorted(dataset.pins.items())}
    yield "models.json", json.dumps(by_system, indent=2, ensure_ascii=False)
    yield "reproduce.R", _script(dataset)


def _without_secrets(definition: Definition) -> Definition:
    """Completion codes earn money, notes are the team's, and a service's address may hold a key."""
    hidden = {"url": "https://example.org/"}
    systems = tuple(
        system.model_copy(update={"search": system.search.model_copy(update=hidden)})
        if system.search.url
        else system
        for system in definition.systems
    )
    recruitment = definition.recruitment.model_copy(update={"codes": Codes()})
    changes = {"notes": "", "recruitment": recruitment, "systems": systems}
    return definition.model_copy(update=changes)


def _describe(pin: Pin) -> dict[str, object]:
    """The model or, for a study that has none, the index."""
    model = pin.topic_model
    return {
        "collection": pin.index.collection.name,
        "papers": pin.index.size,
        "settings": model.settings if model else None,
        "sha256": checksum((model or pin.index).folder),
    }


def checksum(folder: Path) -> str:
    """What `sha256sum * | sha256sum` prints in the folder, under `LC_ALL=C`."""
    listing = ""
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            listing += f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n"
    return hashlib.sha256(listing.encode()).hexdigest()


def _script(dataset: Dataset) -> str:
    """Ids and measures' names are letters, digits and . _ -, so JSON quotes them as R does."""
    definition = dataset.definition
    systems, primary = (json.dumps(list(n))[1:-1] for n in (dataset.systems, definition.primary))
    functions = Path(stats.__file__).with_name("reproduce.R").read_text(encoding="utf-8")
    return (
        f"{functions}\n"
        f"# The primary tests of “{definition.slug}”, on {dataset.selection.mode} data.\n\n"
        'tidy <- read_tidy("tidy.csv")\n'
        'if (!nrow(tidy)) stop("tidy.csv has no participants, so there is nothing to test.")\n'
        f'results <- reproduce(tidy, c({systems}), "{definition.design}", c({primary}))\n'
        "print(results, digits = 6, row.names = FALSE)\n"
        'write.csv(results, "results.csv", row.names = FALSE)\n'
    )
