"""BibTeX and BibLaTeX, parsed an entry at a time."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

from bibtexparser import model
from bibtexparser.splitter import Splitter

from lda.text.latex import FORMULA, decode_accents
from search.readers import limits
from search.readers.authors import Convention
from search.readers.columns import split_categories
from search.readers.records import Entry, ReadOptions, Record, Skipped
from search.readers.sources import Source

BLOCK_START = re.compile(r"\ufeff?\s*@\s*[A-Za-z][A-Za-z ]*[{(]")
ESCAPE = re.compile(r"\\([%&#_${}])|(\\textbackslash|\\text[a-z]+\b(?!\{[^}]))|[{}]")
TEXT_STYLE = re.compile(r"\\(?:emph|text(?:it|bf|sc|tt|rm|sf|sl|su(?:per|b)script)|url|mbox)(?={)")

# A broken entry is reported as skipped; the parser need not log it too.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    strings: dict[str, str] = {}
    for number, chunk, is_last in _chunks(source):
        for block in Splitter(chunk).split().blocks:
            where = source.line(number + (block.start_line or 0))
            if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
                block = block.ignore_error_block  # A repeated field or key: the rest is sound.
            if isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, strings, where)
            elif isinstance(block, model.Entry):
                fields = {f.key.lower(): _value(f.value, strings, where) for f in block.fields}
                yield _record(where, block.key, fields)
            elif isinstance(block, model.ParsingFailedBlock):
                if is_last and not chunk.rstrip().endswith("\n}") and _is_open(chunk):
                    raise limits.truncated(where)
                yield Skipped(where, "the entry is not valid BibTeX: check its braces and commas")


def _is_open(chunk: str) -> bool:
    return chunk.count("{") > chunk.count("}")


def _chunks(source: Source) -> Iterator[tuple[int, str, bool]]:
    """The text from each line that starts a block to the next, and whether it is the last."""
    lines: list[str] = []
    start, size = 1, 0
    for number, line in enumerate(source.lines(), 1):
        if "@" in line and BLOCK_START.match(line):
            yield start, "".join(lines), False
            lines, start, size = [], number, 0
            # Scopus writes types such as "@Conference Paper{".
            line = re.sub(r"^[^{(]*", lambda match: "".join(match[0].split()), line, count=1)
        size += len(line)
        if size > limits.RECORD_CHARACTERS:
            raise limits.oversized(source.line(start))
        lines.append("\n" if re.match(r"\s*%\s*(@|[\w-]+\s*=)", line) else line)
    yield start, "".join(lines), True


def _value(written: str, strings: dict[str, str], where: str) -> str:
    """A field's text, with its outer braces or quotes off and its @string names filled in."""
    parts = [
        part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part)
        for part in map(str.strip, _concatenated(written))
    ]
    if sum(map(len, parts)) > limits.RECORD_CHARACTERS:
        raise limits.oversized(where)
    return "".join(parts)


def _concatenated(written: str) -> list[str]:
    if "#" not in written:
        return [written]
    parts, start, depth, quoted = [], 0, 0, False
    for match in re.finditer(r'\\.|[{}"#]', written):
        depth += (match[0] == "{") - (match[0] == "}")
        quoted ^= match[0] == '"' and depth == 0
        if match[0] == "#" and depth == 0 and not quoted:
            parts.append(written[start : match.start()])
            start = match.end()
    return [*parts, written[start:]]


def _record(where: str, key: str, fields: dict[str, str]) -> Record:
    def get(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    month = get("month")
    in_parts = f"{get('year')}-{month}" if month.isdigit() else f"{month} {get('year')}"
    cited_as = re.search(r"arXiv:\S+|(?<=^abs/)\S+", get("journal", "note") + " " + get("volume"))
    return Record(
        where,
        id=key,
        title=_prose(get("title")),
        authors=get("author"),
        abstract=_prose(get("abstract")),
        categories=split_categories(
            get("primaryclass", "eprintclass", "web-of-science-categories")
        ),
        date=get("date") or (in_parts if get("year") else ""),
        url=re.sub(r"\\url|[\\{}]", "", get("url", "howpublished")),
        doi=re.sub(r"[\\{}]", "", get("doi")),
        arxiv=get("eprint", "arxivid") or (cited_as[0] if cited_as else ""),
        convention=Convention.BIBTEX,
    )


def _prose(text: str) -> str:
    """Outside formulas, accents and symbols become characters, and protecting braces go."""
    if "\\" not in text and "{" not in text:
        return text
    pieces, start = [], 0
    for formula in FORMULA.finditer(text):
        if formula.lastgroup:
            pieces += [_plain(text[start : formula.start()]), formula[0]]
            start = formula.end()
    return "".join([*pieces, _plain(text[start:])])


def _plain(text: str) -> str:
    text = decode_accents(TEXT_STYLE.sub("", text))
    return ESCAPE.sub(lambda match: _symbol(match[2]) if match[2] else match[1] or "", text)


@lru_cache(maxsize=1000)
def _symbol(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text  # Slow to import, and seldom needed.

    return str(LatexNodes2Text().latex_to_text(command)) or f"{command} "
