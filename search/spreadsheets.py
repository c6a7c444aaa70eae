"""CSV that a spreadsheet opens correctly, and in which text never becomes a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

# Excel takes a file for UTF-8 only if it begins with this.
BYTE_ORDER_MARK = "\ufeff"


def as_text(cell: object) -> object:
    """Put an apostrophe before text that could be read as a formula. Numbers stay numbers."""
    if not isinstance(cell, str):
        return cell
    # Spreadsheets skip leading space, and some accept the full-width signs.
    first = unicodedata.normalize("NFKC", cell.lstrip()[:1])
    return f"'{cell}" if first in ("=", "+", "-", "@") else cell


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The file's text, a row at a time. `None` is an empty cell."""
    yield BYTE_ORDER_MARK
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow(map(as_text, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def csv_download(filename: str, rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(csv_lines(rows), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response
