"""Which column of a table, or key of a JSON object, holds which field of a paper."""

import re
from collections.abc import Mapping, Sequence

from search.readers.limits import UnreadableFileError

# Compared in lower case without punctuation. Earlier names are preferred, cell by cell.
NAMES = {
    "title": "title, article title, document title, paper title, item title, primary title, "
    "display name, ti, titles, titel, titre, título, titulo, titolo",
    "abstract": "abstract, abstract note, abstract text, ab, abstracts, summary, "
    "abstract inverted index, description, zusammenfassung, résumé, resumen, resumo",
    "authors": "author full names, af, authors, author, author(s), author names, author name, "
    "authorships.author.display_name, authorships.raw_author_name, authorships, au, creators, "
    "creator, group authors, ca, autoren, autor, auteurs, auteur, autores",
    "date": "publication date, date published, published, date, issued, publication year, year, "
    "pub year, year published, py, datum, jahr, année, año, fecha",
    "categories": "categories, category, wos categories, web of science categories, wc, "
    "subjects, subject, subject area, primary_topic.display_name, primary topic, research areas",
    "id": "id, paper id, article id, doc id, document id, docno, record id, work id, openalex id, "
    "eid, ut (unique wos id), ut, key, citation key, pmid",
    "doi": "doi, di, doi link, item doi",
    "url": "url, link, primary_location.landing_page_url, pdf link, article url",
    "arxiv": "arxiv id, arxiv, eprint",
}
FIELDS = tuple(NAMES)
LABELS = {field: field.title() for field in FIELDS} | {
    "doi": "DOI",
    "url": "URL",
    "arxiv": "arXiv id",
}
YEAR_NAMES = "publication year, year, pub year, year published, py"


class ColumnsError(UnreadableFileError):
    """No column is known to hold titles or abstracts."""

    def __init__(self, problem: str, found: Sequence[str]) -> None:
        self.found = [column for column in found if column]
        self.problem = problem
        listed = ", ".join(repr(column[:60]) for column in self.found[:100])
        super().__init__(
            f"{problem} The columns found are: {listed}. Say which is which, as in "
            "--column title=NAME --column abstract=NAME."
        )


def simple(name: str) -> str:
    """Separators stay, so that a line split at the wrong one matches no name."""
    return re.sub(r"[^\w,;|\t]|_", "", name.casefold())


def _simple_names(names: str) -> list[str]:
    return [simple(name) for name in names.split(", ")]


KNOWN = {field: _simple_names(names) for field, names in NAMES.items()}
YEARS = _simple_names(YEAR_NAMES)


def match_columns(found: Sequence[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """For each field, the positions of the columns that may hold it, best first."""
    names = [simple(name) for name in found]
    positions = {}
    for field, known in KNOWN.items():
        if field in chosen and not chosen[field]:
            known = []
        elif field in chosen and simple(chosen[field]) in names:
            known = [simple(chosen[field])]
        elif field == "id" and "ut" in names:
            known = ["ut"]  # In Web of Science, ID is a list of keywords.
        elif field == "id" and "pt" in names and "ti" in names:
            known = []
        positions[field] = [names.index(name) for name in known if name in names]
    if positions["title"] and not positions["abstract"] and "abstract" not in chosen:
        # Test collections call the abstract "text". Beside an abstract, that is the whole paper.
        positions["abstract"] = [at for at, name in enumerate(names) if name == "text"]
    return positions


def has_text(positions: Mapping[str, list[int]]) -> bool:
    return bool(positions["title"] or positions["abstract"])


def split_categories(text: str) -> list[str]:
    """arXiv's codes are separated by spaces; other names may hold spaces and commas."""
    if ";" in text or "|" in text:
        return re.split(r"[;|]", text)
    words = text.replace(",", " ").split()
    if all(re.fullmatch(r"[a-z]+[-.][A-Za-z.-]+", word) for word in words):
        return words
    return [text]
