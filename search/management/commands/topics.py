from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jobs import command
from jobs.errors import UserError
from search.collections.catalogue import find_collection
from search.models import TopicModel
from search.topic_models import browsing, records
from search.topic_models.reader import RELEVANCE


class Command(command.Command):
    help = "Print a model's topics, one topic in full, or a paper's mixture. Rename or hide topics."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the collection")
        parser.add_argument("--id", type=int, help="the model's number (default: the one in use)")
        parser.add_argument("--words", type=int, default=10, metavar="N", help="words per topic")
        parser.add_argument(
            "--relevance",
            type=float,
            default=RELEVANCE,
            metavar="R",
            help=f"from 0, distinctive words, to 1, frequent ones (default: {RELEVANCE})",
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

        view = parser.add_mutually_exclusive_group()
        view.add_argument("--topic", type=int, metavar="T", help="its papers, authors and years")
        view.add_argument("--paper", metavar="ID", help="the mixture of this id or title")
        view.add_argument("--out", type=Path, metavar="DIR", help="write tables, arrays and trace")

        edit = parser.add_argument_group("editing the topic given by --topic")
        edit.add_argument("--rename", metavar="LABEL", help='"" restores the automatic label')
        edit.add_argument("--hide", action="store_const", const=True, help="hide it from search")
        edit.add_argument(
            "--show", action="store_const", const=False, dest="hide", help="undo that"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        record = records.find_model(find_collection(options["name"]), options["id"])
        if options["words"] < 1 or not 0 <= options["relevance"] <= 1:
            raise UserError("--words must be at least 1, and --relevance from 0 to 1.")
        _edit(record, options["topic"], options["rename"], options["hide"])

        if options["out"]:
            result, lines = _write_files(record, options["out"])
        elif options["paper"] is not None:
            result, lines = _mixture(record, options["paper"])
        elif options["topic"] is not None:
            result, lines = _topic(record, options["topic"], options["words"], options["relevance"])
        else:
            result, lines = _topics(record, options["words"], options["relevance"])

        if options["json"]:
            self.print_json(result)
        else:
            self.stdout.write("\n".join(lines))


Output = tuple[dict[str, Any], list[str]]


def _edit(record: TopicModel, number: int | None, label: str | None, hide: bool | None) -> None:
    if label is None and hide is None:
        return
    if number is None:
        raise UserError("Say which topic to change, with --topic.")
    if label is not None:
        records.rename_topic(record, number - 1, label)
    if hide is not None:
        records.hide_topic(record, number - 1, hide)


def _topics(record: TopicModel, n_words: int, relevance: float) -> Output:
    topics = browsing.summarise_topics(record, n_words, relevance)
    lines = [f"{_heading(topic)}\n      {' '.join(topic.words)}" for topic in topics]
    areas = browsing.describe_areas(record)
    for number, area in enumerate(areas, 1):
        lines += ["", f"Area {number}", *_entries(area, ".0%")]
    return {
        "model": record.summary(),
        "topics": list(map(asdict, topics)),
        "areas": [list(map(asdict, area)) for area in areas],
    }, lines


def _topic(record: TopicModel, number: int, n_words: int, relevance: float) -> Output:
    detail = browsing.describe_topic(record, number - 1, n_words, relevance)
    lines = [_heading(detail.summary).strip()]
    for title, entries, style in (
        ("Words", detail.words, ".1%"),
        ("Papers", detail.papers, ".0%"),
        ("Authors, by papers' worth of the topic", detail.authors, ".1f"),
        ("Share by year", detail.years, ".2%"),
        ("Related topics, by correlation", detail.related, ".2f"),
    ):
        if entries:
            lines += ["", title, *_entries(entries, style)]
    return asdict(detail), lines


def _mixture(record: TopicModel, id_or_title: str) -> Output:
    doc = browsing.find_paper(record, id_or_title)
    paper, mixture = record.index.open().paper(doc), browsing.paper_mixture(record, doc)
    result = {"id": paper.id, "title": paper.title, "topics": list(map(asdict, mixture))}
    lines = _entries(mixture, ".0%") or ["The model has none of this paper's words."]
    return result, [browsing.plain_title(paper), *lines]


def _write_files(record: TopicModel, folder: Path) -> Output:
    from search.topic_models.downloads import write_downloads  # Slow to import.

    paths = list(map(str, write_downloads(record, folder)))
    return {"files": paths}, paths


def _heading(topic: browsing.TopicSummary) -> str:
    notes = f"{topic.share:.1%}, coherence {topic.coherence:.2f}" + ", hidden" * topic.hidden
    return f"{topic.number:4}  {topic.label}  ({notes})"


def _entries(entries: list[browsing.Entry], style: str) -> list[str]:
    return [
        f"{entry.weight:8{style}}  {entry.name}" + (f"  [{entry.key}]" if entry.key else "")
        for entry in entries
    ]
