"""When two records are the same paper, and what is kept of each."""

import dataclasses
import hashlib
import re
import unicodedata
from functools import lru_cache

from lda.text.latex import decode_accents
from search.papers import Paper
from search.readers.authors import family_name
from search.readers.identifiers import is_global

# Signs stay: "C", "C++" and "C#" are different titles. Accents go; other scripts' marks stay.
IGNORED = re.compile(r"[\s!\"$%&'()*,\-./:;?@\[\\\]^_`{|}~\u0300-\u036f\u2010-\u2027\u3001\u3002]+")
SHARED_WORDS = 0.3
ASCII_IGNORED = bytes(code for code in range(128) if IGNORED.match(chr(code)))
FIELDS = [field.name for field in dataclasses.fields(Paper) if field.name != "id"]


def likeness(paper: Paper) -> int:
    """A hash of title and family names, or of the abstract too where either is missing."""
    parts = [_letters(paper.title), *map(_family_name, paper.authors)]
    if not paper.title or not paper.authors:
        parts.append(_letters(paper.abstract))
    return _hash(parts)


def record_hash(paper: Paper) -> int:
    return _hash([repr(paper)])


def content_id(paper: Paper) -> str:
    """A short id that depends only on what the paper is, so that it is the same next time."""
    content = f"{likeness(paper)} {paper.year} {paper.doi} {paper.arxiv}"
    return hashlib.blake2b(content.encode(), digest_size=6).hexdigest()


def conflict(one: Paper, other: Paper) -> bool:
    """Whether they are different papers, however alike their titles."""
    if one.arxiv and other.arxiv:
        return one.arxiv != other.arxiv
    if one.doi and other.doi:
        return one.doi != other.doi
    if not one.year or not other.year or one.year == other.year:
        return False
    # Each year has its "Editorial". A preprint's year differs too, but its abstract is much alike.
    if one.abstract and other.abstract:
        few, many = sorted((set(p.abstract.casefold().split()) for p in (one, other)), key=len)
        return len(few & many) <= SHARED_WORDS * len(few)
    return not one.authors and not other.authors


def is_same(stored: Paper, new: Paper) -> bool:
    """Whether two records with one id are one paper, or two whose local ids happen to clash."""
    if stored == new or is_global(new.id):
        return True
    if conflict(stored, new):
        return False
    if (stored.doi and stored.doi == new.doi) or (stored.arxiv and stored.arxiv == new.arxiv):
        return True
    if likeness(stored) == likeness(new):
        return True

    title = bool(new.title) and _letters(stored.title) == _letters(new.title)
    abstract = bool(new.abstract) and _letters(stored.abstract) == _letters(new.abstract)
    if stored.authors and new.authors:
        authors = _family_name(stored.authors[0]) == _family_name(new.authors[0])
    else:
        authors = not (stored.year and new.year and stored.year != new.year)
    return title + abstract + authors >= 2


def revised(stored: Paper, new: Paper) -> Paper:
    """The new record's fields, and the stored ones where it has none."""
    paper = dataclasses.replace(completed(new, stored), id=stored.id)
    # Some of arXiv's formats date a paper by its latest version.
    if stored.date.startswith(paper.date) or (
        new.arxiv and "" < stored.date < paper.date[: len(stored.date)]
    ):
        return dataclasses.replace(paper, date=stored.date)
    return paper


def completed(paper: Paper, other: Paper) -> Paper:
    """The paper with its empty fields filled from the other record."""
    gaps = {
        name: getattr(other, name)
        for name in FIELDS
        if not getattr(paper, name) and getattr(other, name)
    }
    return dataclasses.replace(paper, **gaps) if gaps else paper


def changes(old: Paper, new: Paper) -> list[str]:
    return [name for name in FIELDS if getattr(old, name) != getattr(new, name)]


def _hash(parts: list[str]) -> int:
    digest = hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _letters(text: str) -> str:
    if "\\" in text:
        text = decode_accents(text)
    if text.isascii():  # The same, several times faster.
        return text.encode().translate(None, ASCII_IGNORED).lower().decode()
    return IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())


@lru_cache(maxsize=2**16)
def _family_name(author: str) -> str:
    return _letters(family_name(author))
