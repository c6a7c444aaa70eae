"""Command-line options that several commands share."""

import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jobs.errors import UserError
from search.models import TopicModel


def add_vocabulary_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("vocabulary")
    group.add_argument("--lemmatize", action="store_true", help="use lemmas in place of stems")
    group.add_argument("--min-papers", type=int, metavar="N", help="drop words in fewer papers")
    group.add_argument(
        "--max-share", type=float, metavar="S", help="drop words in a larger share (0 to 1) of them"
    )
    group.add_argument("--stop-words", metavar="WORDS", help='also drop these: "data,model"')
    group.add_argument(
        "--keep-words",
        metavar="WORDS",
        help='keep these despite the limits (default: "algorithm,network")',
    )


def vocabulary_choices(options: dict[str, Any]) -> dict[str, Any]:
    return {
        "normalization": "lemma" if options["lemmatize"] else "stem",
        **{name: options[name] for name in ("min_papers", "max_share", "stop_words", "keep_words")},
    }


def training_command(record: TopicModel) -> str:
    """The command that trains the same model again."""
    words = ["berrypick", "train", record.collection.name]
    for name, value in sorted(record.settings.items()):
        if name == "normalization":
            words += ["--lemmatize"] * (value == "lemma")
        elif value is not None and (value or name != "stop_words"):
            text = ",".join(value) if isinstance(value, list) else str(value)
            words += [f"--{name.replace('_', '-')}", text]
    return shlex.join(words)


def save_plot(path: Path, svg: bytes) -> None:
    if path.suffix.lower() != ".svg":
        raise UserError(f"Plots are SVG. Name the file {path.stem}.svg.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(svg)
