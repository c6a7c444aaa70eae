"""A model's tables and arrays, for use in other tools."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from search.models import TopicModel
from search.spreadsheets import csv_lines
from search.store import Array
from search.topic_models.browsing import summarise_topics
from search.topic_models.corpus import text_counts

Rows = Iterator[Sequence[object]]

ARRAYS = "pyldavis.npz"
TRACE_PLOT = "trace.svg"


def _topics(record: TopicModel) -> Rows:
    yield "topic", "label", "share", "coherence", "hidden", "words"
    for topic in summarise_topics(record, n_words=20):
        words = " ".join(topic.words)
        yield topic.number, topic.label, topic.share, topic.coherence, topic.hidden, words


def _trace(record: TopicModel) -> Rows:
    yield "sweep", "log_likelihood_per_word"
    for sweep, log_likelihood in record.open().diagnostic("trace").tolist():
        yield int(sweep), log_likelihood


def _topic_word(record: TopicModel) -> Iterator[str]:
    model, display = record.open(), record.index.open().vocabulary.display
    return _by_topic(["word"], ([display[term]] for term in model.terms), model.word_topic)


def _document_topic(record: TopicModel) -> Iterator[str]:
    model, index = record.open(), record.index.open()
    held_out = set(model.diagnostic("held_out").tolist())
    papers = ([id_, index.paper(doc).title, doc in held_out] for doc, id_ in enumerate(index.ids))
    return _by_topic(["id", "title", "held_out"], papers, model.doc_topic)


def _by_topic(header: list[str], rows: Rows, table: Array) -> Iterator[str]:
    """The rows, each followed by a number for every topic."""
    yield from csv_lines([header + [f"topic_{topic + 1}" for topic in range(table.shape[1])]])
    lines = csv_lines(rows)
    next(lines)  # A second byte order mark.
    # One format for a whole row is several times faster than the csv module on each number.
    numbers = ",%.5g" * table.shape[1] + "\r\n"
    for line, values in zip(lines, table, strict=True):
        yield line.removesuffix("\r\n") + numbers % tuple(values.tolist())


TABLES: dict[str, Callable[[TopicModel], Iterator[str]]] = {
    "topics.csv": lambda record: csv_lines(_topics(record)),
    "topic-word.csv": _topic_word,
    "document-topic.csv": _document_topic,
    "trace.csv": lambda record: csv_lines(_trace(record)),
}


def write_arrays(record: TopicModel, file: BinaryIO) -> None:
    """Arrays named as the arguments of ``pyLDAvis.prepare``."""
    model, index = record.open(), record.index.open()
    counts = text_counts(index)[:, model.terms]
    np.savez(
        file,
        topic_term_dists=model.word_topic.T,
        doc_topic_dists=model.doc_topic,
        doc_lengths=np.asarray(counts.sum(axis=1)).ravel(),
        vocab=np.array([index.vocabulary.display[term] for term in model.terms]),
        term_frequency=np.asarray(counts.sum(axis=0)).ravel(),
    )


def write_downloads(record: TopicModel, folder: Path) -> list[Path]:
    from search.topic_models.plots import plot_trace  # Slow to import.

    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in TABLES.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as table:
            table.writelines(lines(record))
    with (folder / ARRAYS).open("wb") as file:
        write_arrays(record, file)
    (folder / TRACE_PLOT).write_bytes(plot_trace(record.open()))
    return [folder / name for name in (*TABLES, ARRAYS, TRACE_PLOT)]
