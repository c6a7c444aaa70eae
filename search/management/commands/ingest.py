import codecs
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lda.text.stemming import LANGUAGES
from search.collections.command import IngestCommand
from search.collections.ingest import ingest
from search.collections.selection import Filters
from search.readers.columns import FIELDS
from search.readers.dates import is_iso
from search.readers.formats import KNOWN_FORMATS
from search.readers.records import ReadOptions


class Command(IngestCommand):
    help = f"Create or extend a collection from files: {KNOWN_FORMATS}, compressed or in a zip."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--language",
            type=str.lower,
            choices=LANGUAGES,
            metavar="LANGUAGE",
            help=f"for stemming and stop words; at first english. One of {', '.join(LANGUAGES)}",
        )
        parser.add_argument(
            "--category",
            action="append",
            default=[],
            help="keep only papers in this category, such as cs.IR or cs; may be repeated",
        )
        for flag, name, side in (("--from", "since", "earlier"), ("--until", "until", "later")):
            parser.add_argument(
                flag,
                dest=name,
                type=date_argument,
                metavar="DATE",
                help=f"leave out {side} papers: YYYY, YYYY-MM or YYYY-MM-DD",
            )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=column_argument,
            metavar="FIELD=NAME",
            help=f"the column or key that holds a field ({', '.join(FIELDS)}); may be repeated",
        )
        parser.add_argument(
            "--encoding",
            type=encoding_argument,
            help="for files in neither Unicode nor Windows-1252, such as cp1251 or gb18030",
        )
        parser.add_argument(
            "--date-order", choices=["dmy", "mdy"], help="how to read dates such as 01/02/2024"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        reading = ReadOptions(
            dict(options["column"]), options["encoding"] or "", options["date_order"] or ""
        )
        filters = Filters.typed(
            ",".join(options["category"]), options["since"] or "", options["until"] or ""
        )
        with self.progress() as progress:
            done = ingest(
                options["name"],
                options["files"],
                language=options["language"] or "",
                options=reading,
                filters=filters,
                progress=progress,
            )
        self.report(done, as_json=options["json"])


def date_argument(text: str) -> str:
    if not is_iso(text):
        raise ArgumentTypeError(f"{text!r} is not a date as YYYY, YYYY-MM or YYYY-MM-DD")
    return text


def column_argument(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals or field.lower() not in FIELDS:
        raise ArgumentTypeError(f"write FIELD=NAME, where FIELD is one of {', '.join(FIELDS)}")
    return field.lower(), column


def encoding_argument(text: str) -> str:
    try:
        "".encode(text)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{text!r} is not a known encoding") from None
    return codecs.lookup(text).name
