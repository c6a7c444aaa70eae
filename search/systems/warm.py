"""Paying for imports, templates and cold files before the first searcher does."""

import mmap
from pathlib import Path

import numpy as np
from django.http import HttpRequest

from search.formulas import mathml
from search.pages.build import build_page
from search.pages.environment import TEMPLATES
from search.pages.frame import Frame
from search.pages.render import render_page
from search.state import SearchState, Tick
from search.systems.system import System


def warm(system: System) -> None:
    """Build and render one page of each kind. An outside service is not called."""
    index = system.index
    for folder in [index.path, *([system.model.path] if system.model else [])]:
        _read_ahead(folder)
    _keep_freed_memory()
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)
    mathml(r"\frac{a}{b}")

    # A word that the collection lacks loads the stemmer.
    query = f"{index.paper(0).title[:100]} berrypickings"
    state = SearchState(query=query, ticks=(Tick("paper", index.ids[0]),))
    states = [SearchState(), state.but(view="paper", item=index.ids[0]), state.but(view="map")]
    if len(index.authors):
        states.append(state.but(view="author", item=index.authors.keys[0]))
    if system.settings.kind == "outside":
        states = [each.but(query="", ticks=()) for each in states]
    else:
        states.append(state)

    for each in states:
        render_page(HttpRequest(), system, build_page(system, each), Frame())


def _keep_freed_memory() -> None:
    """Once it has freed a block this large, glibc stops handing smaller ones back to the system.

    Otherwise every search takes hundreds of page faults to get its arrays of scores again.
    """
    np.empty(8 << 20, np.uint8)


def _read_ahead(folder: Path) -> None:
    """Ask the operating system, where it takes such hints, to bring the files into memory."""
    if not hasattr(mmap, "MADV_WILLNEED"):
        return
    for path in folder.iterdir():
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as m:
                m.madvise(mmap.MADV_WILLNEED)
