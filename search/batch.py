"""Many searches from one file, for evaluation."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jobs.errors import UserError
from lda.text.names import parse_name
from search.pages.build import build_page
from search.readers.sources import open_sources
from search.state import MAX_QUERY_LENGTH, MAX_TICKS, SearchState, Tick
from search.systems.system import System

DEPTH = 100


class Request(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, extra="allow")

    id: str = Field(pattern=r"^\S+$")
    query: str = Field(max_length=MAX_QUERY_LENGTH)
    papers: list[str] | None = None
    keywords: list[str] | None = None
    authors: list[str] | None = None


def read_requests(path: Path) -> list[Request]:
    """The whole file, checked before the first search, so that no run is left half written."""
    requests: dict[str, Request] = {}
    for source in open_sources(path):
        for number, line in enumerate(source.lines(), 1):
            if line.strip():
                request = _parse(line, f"{path.name}, line {number}")
                if requests.setdefault(request.id, request) is not request:
                    raise UserError(f"{path.name}, line {number}: the id {request.id} is repeated.")
    if not requests:
        raise UserError(f"{path.name} holds no queries.")
    return list(requests.values())


def _parse(line: str, where: str) -> Request:
    example = 'Write each line like {"id": "1", "query": "neural networks", "papers": ["p7"]}.'
    try:
        fields = {name.strip().lower(): value for name, value in json.loads(line).items()}
        request = Request.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{where}: {first['loc'][0]}: {first['msg']}. {example}") from error
    except (ValueError, AttributeError, RecursionError) as error:
        raise UserError(f"{where} is not a JSON object. {example}") from error

    if (
        sum(len(ticks or ()) for ticks in (request.papers, request.keywords, request.authors))
        > MAX_TICKS
    ):
        raise UserError(f"{where}: a search takes at most {MAX_TICKS} ticks.")
    return request


def trec_run(system: System, requests: list[Request], warn: Callable[[str], None]) -> Iterator[str]:
    """Lines of `query Q0 paper rank score system`. The score only restates the order."""
    for request in requests:
        for rank, paper in enumerate(ranking(system, _state(system, request, warn)), 1):
            # White space would split the column, so it is written as it would be in a URL.
            name = re.sub(r"\s", "%20", paper)
            yield f"{request.id} Q0 {name} {rank} {DEPTH + 1 - rank} {system.settings.kind}"


def ranking(system: System, state: SearchState) -> list[str]:
    """Up to DEPTH papers, in the order in which a person meets them."""
    if system.settings.kind == "topics-classic":
        return _ranking_by_topic(system, state.but(applied=state.ticks))
    whole = system.with_settings(page_size=DEPTH, explanations=False, browsing=False)
    return [hit.paper for hit in build_page(whole, state).hits]


def _ranking_by_topic(system: System, state: SearchState) -> list[str]:
    """The page from top to bottom, and then what "more papers" adds under each topic."""
    first = build_page(system, state)
    deeper = build_page(system.with_settings(papers_per_topic=DEPTH), state)
    return list(dict.fromkeys(hit.paper for hit in (*first.shown, *deeper.shown)))[:DEPTH]


def _state(system: System, request: Request, warn: Callable[[str], None]) -> SearchState:
    for name in request.model_extra or ():
        warn(f"The field {name!r} is ignored: ticks are papers, keywords and authors.")
    asked = [
        *((Tick("paper", paper), paper) for paper in request.papers or ()),
        *((Tick("keyword", word), word) for word in request.keywords or ()),
        *((Tick("author", _author_key(system, name)), name) for name in request.authors or ()),
    ]
    for tick, written in asked:
        if tick.kind not in system.settings.tick_kinds:
            warn(f"{system.settings.kind} ignores ticked {tick.kind}s.")
        elif not system.usable([tick]):
            warn(f"Query {request.id}: the {tick.kind} {written!r} matches none, or several.")
    return SearchState.parse({"q": request.query}).ticked(*(tick for tick, _ in asked))


def _author_key(system: System, name: str) -> str:
    """The bearer of a name, or the only author whom it can mean."""
    authors = system.index.authors
    found = authors.find(name)
    return authors.keys[found[0]] if len(found) == 1 else parse_name(name).key or name
