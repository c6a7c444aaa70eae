"""Prepares XML for its parser. Scripts that write XML by joining strings seldom escape anything."""

import re
from collections.abc import Iterable, Iterator

BLOCK = 2**16
LONGEST_TAG = 4096

PROLOG = re.compile(r"<\?xml\s[^<>]*>|<!DOCTYPE[^<>\[]*(\[[^\[\]]*\])?\s*>", re.IGNORECASE)
FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
CDATA_EDGE = re.compile(r"(<!\[CDATA\[|\]\]>)")
# HTML's entities count as bare. They reach the record as written, and are decoded with its text.
BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9A-Fa-f]+);)")
BARE_BRACKET = re.compile(
    r"""<(?!/?[^\W\d][\w:.-]*+(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>|[!?])"""
)
UNFINISHED = re.compile(r"(?:<[^<>]*|&#?\w*|\]\]?)\Z")


def mended_blocks(pieces: Iterable[str]) -> Iterator[str]:
    """The text without declarations, and with any & or < that is no markup escaped.

    Line ends stay, so that lines keep their numbers.
    """
    in_cdata, rest = False, ""
    for block in _joined(pieces):
        text = FORBIDDEN.sub(" ", rest + block)
        cut = UNFINISHED.search(text, max(0, len(text) - LONGEST_TAG))
        text, rest = (text[: cut.start()], cut[0]) if cut else (text, "")

        parts = CDATA_EDGE.split(text)
        for at, part in enumerate(parts):
            if at % 2:
                parts[at] = "]]&gt;" if part == "]]>" and not in_cdata else part
                in_cdata = part != "]]>"
            elif not in_cdata:
                parts[at] = _mended(part)
        yield "".join(parts)
    yield rest  # Left as it is, so that a file cut inside a tag is seen to be truncated.


def _joined(pieces: Iterable[str]) -> Iterator[str]:
    block: list[str] = []
    size = 0
    for piece in pieces:
        block.append(piece)
        size += len(piece)
        if size >= BLOCK:
            yield "".join(block)
            block, size = [], 0
    yield "".join(block)


def _mended(text: str) -> str:
    text = PROLOG.sub(lambda match: "\n" * match[0].count("\n"), text)
    return BARE_BRACKET.sub("&lt;", BARE_AMPERSAND.sub("&amp;", text))
