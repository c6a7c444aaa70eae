"""A page of results for the command line."""

from collections.abc import Callable
from typing import Any

from search.pages.page import Hit, Page
from search.pages.sentences import Explainer, message
from search.pages.typesetting import typeset
from search.systems.system import System


def as_json(system: System, page: Page) -> dict[str, Any]:
    explainer = Explainer(system)
    messages = (message(notice, page.state) for notice in page.notices)
    return {
        "query": page.state.query,
        "system": system.settings.kind,
        "total": page.total,
        "results": [_paper(explainer, hit) for hit in page.shown if hit.rank],
        "topics": [
            {
                "number": group.topic + 1,
                "label": system.label(group.topic),
                "keywords": list(group.keywords),
                "papers": [hit.paper for hit in group.hits],
            }
            for group in page.groups
        ],
        "notices": [f"{each.text} {each.link_text}".strip() for each in messages],
    }


def as_text(system: System, page: Page, warn: Callable[[str], None]) -> str:
    found = as_json(system, page)
    for notice in found["notices"]:
        warn(_printable(notice))

    in_rounds = system.settings.kind == "topics-classic"
    results = iter(found["results"])
    lines = [] if in_rounds else [line for paper in results for line in _lines(paper)]
    for topic in found["topics"]:
        lines += ["", f"Topic {topic['number']}: {topic['label']}"]
        lines.append(f"     {', '.join(topic['keywords'])}")
        if in_rounds:
            lines += [line for _ in topic["papers"] for line in _lines(next(results))]
    return "\n".join(map(_printable, lines)).strip("\n") or "No papers found."


def _paper(explainer: Explainer, hit: Hit) -> dict[str, Any]:
    index = explainer.system.index
    doc = index.find_id(hit.paper)
    assert doc is not None
    paper = index.paper(doc)
    return {
        "rank": hit.rank,
        "id": paper.id,
        "title": typeset(paper.title).plain,
        "authors": [index.authors.names[author] for author in index.authors.of_paper[doc]],
        "date": paper.date,
        "url": paper.url,
        "why": explainer.summary(hit.reasons),
    }


def _lines(paper: dict[str, Any]) -> list[str]:
    authors = ", ".join(paper["authors"][:3]) + (" et al." if len(paper["authors"]) > 3 else "")
    details = [
        " · ".join(filter(None, [authors, paper["date"][:4], paper["id"]])),
        *paper["why"][:1],
    ]
    return [f"{paper['rank']:>3}. {paper['title']}", *(f"     {line}" for line in details)]


def _printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
