"""BibTeX and BibLaTeX, parsed an entry at a time."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

from bibtexparser import model
from bibtexparser.splitter import Splitter
from pylatexenc.latex2text import LatexNodes2Text

from lda.text.latex import FORMULA, decode_accents
from search.readers import limits
from search.readers.authors import Convention
from search.readers.columns import split_categories
from search.readers.records import Entry, ReadOptions, Record, Skipped
from search.readers.sources import Source

STRING_CHARACTERS = 2000  # Strings made of strings could otherwise grow without bound.
BLOCK_START = re.compile(r"\ufeff?\s*@\s*[A-Za-z][A-Za-z ]*[{(]")
ESCAPE = re.compile(r"\\([%&#_${}])|(\\text[a-z]+\b(?!\{[^}]))|[{}]")
# The \text... commands that exports use and pylatexenc lacks.
SIGNS = {"less": "<", "greater": ">", "bar": "|", "underscore": "_", "quotedbl": '"'}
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
                strings[block.key.lower()] = _value(block.value, strings, where)[:STRING_CHARACTERS]
            elif isinstance(block, model.Entry):
                yield _record(where, block, strings)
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
    for number, line in _lines(source):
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


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    """IEEE Xplore starts each entry on the line that ends the one before."""
    for number, line in enumerate(source.lines(), 1):
        for piece in (
            re.split(r"(?<=\})(?=@[A-Za-z]+\{[^\s{}]*,\s*$)", line) if "}@" in line else [line]
        ):
            yield number, piece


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


def _record(where: str, entry: model.Entry, strings: dict[str, str]) -> Record:
    fields = {field.key.lower(): field.value for field in entry.fields}

    def get(*names: str) -> str:
        return next(
            filter(None, (_value(fields.get(name, ""), strings, where) for name in names)), ""
        )

    month = get("month")
    in_parts = f"{get('year')}-{month}" if month.isdigit() else f"{month} {get('year')}"
    cited_as = re.search(r"arXiv:\S+|(?<=^abs/)\S+", get("journal", "note") + " " + get("volume"))
    return Record(
        where,
        id=entry.key,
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
    # Zotero escapes the LaTeX that is already in an abstract.
    text = re.sub(r"\{\\textbackslash\}|\\textbackslash(?:\{\})?", r"\\", text).replace(
        "\\\\%", "%"
    )
    text = decode_accents(TEXT_STYLE.sub("", text))
    return ESCAPE.sub(lambda match: _symbol(match[2]) if match[2] else match[1] or "", text)


@lru_cache(maxsize=1000)
def _symbol(command: str) -> str:
    return SIGNS.get(command[5:]) or str(LatexNodes2Text().latex_to_text(command)) or f"{command} "
