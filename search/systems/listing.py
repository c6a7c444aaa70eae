"""What every system does around its ranking: paging, and telling the searcher about the query."""

from collections.abc import Iterable

from lda.text.stop_words import stop_words
from lda.text.tokens import fold, split_words
from search.pages.page import Hit, Notice, Person
from search.ranking.matching import Match
from search.state import SearchState
from search.store import Array
from search.systems.system import System

_WORDS_NAMED = 5


def page_span(state: SearchState, size: int) -> slice:
    return slice((state.page - 1) * size, state.page * size)


def hits_of(system: System, docs: Array, first_rank: int = 0) -> tuple[Hit, ...]:
    """Hits ranked from `first_rank` on or, without it, not ranked."""
    ids = system.index.ids
    return tuple(
        Hit(paper=ids[doc], rank=first_rank and first_rank + place)
        for place, doc in enumerate(docs.tolist())
    )


def people_of(system: System, authors: Iterable[int]) -> tuple[Person, ...]:
    known = system.index.authors
    return tuple(Person(key=known.keys[a], papers=len(known.papers[a])) for a in authors)


def unknown_words(system: System, text: str) -> list[Notice]:
    vocabulary = system.index.vocabulary
    common = stop_words(vocabulary.language)
    words = dict.fromkeys(split_words(text))
    unknown = [word for word in words if vocabulary.term(word) < 0 and fold(word) not in common]
    return [
        Notice(kind="unknown-word", text=word[:100], suggestion=vocabulary.suggest(word) or "")
        for word in unknown[:_WORDS_NAMED]
    ]


def query_notices(system: System, match: Match) -> tuple[Notice, ...]:
    words = " ".join(text.text for text in match.texts if not text.is_prefix)
    notices = unknown_words(system, words)
    notices += [
        Notice(kind="phrase-relaxed", text=text) for text in match.relaxed_phrases[:_WORDS_NAMED]
    ]
    if match.ignored_operators:
        notices.append(Notice(kind="operators-ignored"))
    return tuple(notices)
