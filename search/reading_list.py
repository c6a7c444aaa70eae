"""A reading list as BibTeX, RIS or CSV."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from django.http import HttpResponse, HttpResponseBadRequest
from django.utils.http import content_disposition_header

from lda.text.names import display_name, parse_name
from search.formulas import mathml
from search.pages.typesetting import typeset
from search.papers import Paper
from search.spreadsheets import csv_lines
from search.systems.system import System

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_"},
        # BibTeX counts even escaped braces, so these two are spelt out.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)
_NOT_MATHS = re.compile(
    r"\^\^|[%#&$]|\\(?:[egx]?def|let|\w*(?:command|environment)|href|verb|Decl)"
)
_GROUP = re.compile(r"\b(?:collaboration|consortium|group|team|committee|and)\b|,", re.IGNORECASE)
_PERSON = re.compile(r"(.+?) ((?:[a-z]\S* )*\S+?)(?: (Jr\.?|Sr\.?|II|III|IV))?")


def export_response(system: System, ids: Iterable[str], format: str) -> HttpResponse:
    if format not in FORMATS:
        return HttpResponseBadRequest("The formats are bibtex, ris and csv.", "text/plain")

    write, extension, media_type = FORMATS[format]
    docs = (system.index.find_id(paper) for paper in ids)
    papers = [system.index.paper(doc) for doc in docs if doc is not None]
    response = HttpResponse("".join(write(papers)), f"{media_type}; charset=utf-8")
    name = f"reading-list.{extension}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def bibtex(papers: list[Paper]) -> Iterator[str]:
    used: Counter[str] = Counter()
    for paper in papers:
        family = parse_name(paper.authors[0]).family if paper.authors else ""
        key = f"{re.sub('[^a-z]', '', family) or 'paper'}{paper.year or ''}"
        used[key] += 1
        fields = {
            # The inner braces keep a style from changing the title's capitals.
            "title": paper.title and f"{{{_latex(paper.title)}}}",
            "author": " and ".join(map(_bibtex_name, paper.authors)),
            "year": paper.year,
            "doi": _verbatim(paper.doi),
            "url": _verbatim(paper.url),
            "keywords": ", ".join(paper.categories).translate(_ESCAPES),
            "abstract": _latex(paper.abstract),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        yield f"@misc{{{key}{f'-{used[key]}' if used[key] > 1 else ''},\n{lines}}}\n\n"


def ris(papers: list[Paper]) -> Iterator[str]:
    for paper in papers:
        tags = [
            ("TY", "GEN"),
            ("TI", typeset(paper.title).plain),
            *(("AU", ", ".join(_name_parts(author))) for author in paper.authors),
            ("PY", paper.date[:4]),
            ("DA", paper.date.replace("-", "/") if len(paper.date) > 4 else ""),
            ("AB", typeset(paper.abstract).plain),
            *(("KW", category) for category in paper.categories),
            ("DO", paper.doi),
            ("UR", paper.url),
            ("AN", paper.id),
        ]
        yield from (f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in tags if value)
        yield "ER  - \r\n\r\n"


def csv(papers: list[Paper]) -> Iterator[str]:
    header = ("id", "title", "authors", "date", "categories", "doi", "url", "abstract")
    rows = (
        (
            paper.id,
            typeset(paper.title).plain,
            "; ".join(map(display_name, paper.authors)),
            paper.date,
            "; ".join(paper.categories),
            paper.doi,
            paper.url,
            typeset(paper.abstract).plain,
        )
        for paper in papers
    )
    return csv_lines([header, *rows])


FORMATS = {
    "bibtex": (bibtex, "bib", "application/x-bibtex"),
    "ris": (ris, "ris", "application/x-research-info-systems"),
    "csv": (csv, "csv", "text/csv"),
}


def _name_parts(author: str) -> list[str]:
    """Family name, given names and any suffix; or the whole name of a group."""
    name = display_name(author)
    person = None if _GROUP.search(name) else _PERSON.fullmatch(name)
    return [part for part in person.group(2, 1, 3) if part] if person else [name]


def _bibtex_name(author: str) -> str:
    family, *others = (part.translate(_ESCAPES) for part in _name_parts(author))
    return ", ".join([family, *reversed(others)]) if others else f"{{{family}}}"


def _latex(source: str) -> str:
    """Text stays text. A formula stays one only if all of its commands are known as maths."""

    def formula(text: str) -> str:
        is_maths = not _NOT_MATHS.search(text) and not re.search(r"\\|<code>", mathml(text))
        return f"${text}$" if is_maths and _is_balanced(text) else text.translate(_ESCAPES)

    parts = typeset(source)
    return parts.with_formulas(parts.text.translate(_ESCAPES), formula)


def _is_balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


def _verbatim(link: str) -> str:
    return re.sub(r"[{}\\\s]", lambda match: f"%{ord(match[0]):02X}", link)
