"""How a simulated participant searches: read down the list, and tick and save what fits."""

import random

from search.pages.build import build_page
from search.pages.page import Hit, Page
from search.papers import Paper
from search.state import SearchState, Tick
from studies.log.batches import BrowserKind
from studies.models import RunStep
from studies.runs import searching
from studies.simulation.browser import Browser
from studies.systems import system_of

_PRACTICE_QUERY = "world wide web"


class Searcher:
    def __init__(self, step: RunStep, browser: Browser, chance: random.Random) -> None:
        self.step, self.browser, self.chance = step, browser, chance
        self.system = system_of(step.run.version, step.system)
        task = step.run.definition.task(step.task)
        self.words = [word.lower() for word in task.keywords or (task.title,)]
        self.saved: dict[str, Paper] = {}
        self.page_id = ""

    def search(self) -> list[str]:
        """Returns the first sentence of each paper that was saved."""
        if self.step.kind == "practice":
            self._visit(SearchState(query=_PRACTICE_QUERY))
            self.browser.wait(40)
            return []

        self._visit(SearchState())
        state = SearchState(query=self.words[0])
        for _ in range(self.chance.randint(2, 4)):
            self.browser.wait(15)
            page = self._visit(state)
            state = self._next_state(page, self._read(page))

        if self.saved:
            self._visit(state.but(view="paper", item=self.chance.choice(list(self.saved))))
            self.browser.wait(40)
        return [(p.abstract or p.title).partition(". ")[0] for p in self.saved.values()]

    def _visit(self, state: SearchState) -> Page:
        page = build_page(self.system, state)
        self.page_id = searching.log_page(self.step, page, self.browser.now)
        return page

    def _read(self, page: Page) -> list[str]:
        """Returns the papers newly saved."""
        liked = []
        for hit in page.shown[: self.chance.randint(4, 10)]:
            self._note("view", hit, value=self.browser.wait(5))
            paper = self._paper(hit)
            text = f"{paper.title} {paper.abstract}".lower()
            interest = 0.4 if any(word in text for word in self.words) else 0.05
            if hit.paper in self.saved or self.chance.random() > interest:
                continue

            self._note("unfold", hit)
            self._note("hover", hit, value=self.browser.wait(22))
            if self.chance.random() < 0.7:
                searching.set_saved(self.step, hit.paper, True, self.browser.now)
                self.saved[hit.paper] = paper
                liked.append(hit.paper)
        return liked

    def _next_state(self, page: Page, liked: list[str]) -> SearchState:
        state, kinds = page.state, self.system.settings.tick_kinds
        keywords = [word for group in page.groups[:2] for word in group.keywords[:3]]
        ticks = [Tick("paper", paper) for paper in liked[:2] if "paper" in kinds]
        if keywords and "keyword" in kinds:
            ticks.append(Tick("keyword", self.chance.choice(keywords)))

        if ticks and self.chance.random() < 0.75:
            state = state.ticked(*ticks)
            return state.but(applied=state.ticks)
        if page.hits and page.total > page.hits[-1].rank and self.chance.random() < 0.3:
            return state.but(page=state.page + 1)
        return SearchState(query=self.chance.choice(self.words[1:] or self.words))

    def _paper(self, hit: Hit) -> Paper:
        doc = self.system.index.find_id(hit.paper)
        assert doc is not None
        return self.system.index.paper(doc)

    def _note(self, kind: BrowserKind, hit: Hit, value: int | None = None) -> None:
        self.browser.note(kind, page=self.page_id, paper=hit.paper, rank=hit.rank, value=value)
