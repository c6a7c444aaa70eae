"""Papers, topics and people, made ready for the templates."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from urllib.parse import quote

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from search.pages.controls import Buttons, Links
from search.pages.frame import Frame
from search.pages.page import Hit, Page, Person, TopicGroup
from search.pages.sentences import Explainer
from search.pages.typesetting import Marker, Typeset, typeset
from search.papers import Paper
from search.state import View
from search.systems.system import System

_BYLINE = 6


@dataclass(frozen=True)
class Link:
    text: str
    href: str


class Cards:
    """What the cards of one page share. A card works out only what its template asks for."""

    def __init__(self, system: System, page: Page, frame: Frame) -> None:
        self.system = system
        self.links = Links(page.state)
        self.buttons = Buttons(system.settings, page, frame)
        self.explainer = Explainer(system)
        self.marker = Marker(system.index.vocabulary, page.terms)

    def typeset(self, source: str) -> Typeset:
        return typeset(source, self.system.index.formulas.mathml)

    def papers(self, hits: tuple[Hit, ...]) -> list["PaperCard"]:
        docs = (self.system.index.find_id(hit.paper) for hit in hits)
        pairs = zip(hits, docs, strict=True)
        return [PaperCard(self, hit, doc) for hit, doc in pairs if doc is not None]

    def people(self, people: tuple[Person, ...]) -> list["PersonCard"]:
        return [PersonCard(self, person) for person in people]

    def topic_link(self, topic: int, view: View = "topic") -> Link:
        system = self.system
        return Link(system.label(topic), self.links.to(view, topic))


class PaperCard:
    def __init__(self, cards: Cards, hit: Hit, doc: int) -> None:
        self.cards, self.hit, self.doc = cards, hit, doc
        self.paper: Paper = cards.system.index.paper(doc)
        self.href = cards.links.to("paper", hit.paper)
        self._title = cards.typeset(self.paper.title or _("Untitled"))
        self.name = self._title.plain
        rank = f' data-rank="{hit.rank}"' if hit.rank else ""
        self.attributes = SafeString(f'data-paper="{escape(hit.paper)}"{rank}')

    @property
    def title(self) -> SafeString:
        return self._title.html(self.cards.marker(self._title.text))

    @property
    def plain_title(self) -> SafeString:
        return self._title.html()

    @property
    def byline(self) -> SafeString:
        authors, links = self.cards.system.index.authors, self.cards.links
        own = authors.of_paper[self.doc].tolist()
        names = [
            f'<a href="{links.to("author", authors.keys[a])}">{escape(authors.names[a])}</a>'
            for a in own[:_BYLINE]
        ]
        if len(own) > _BYLINE:
            names.append(escape(_("and %(count)s more") % {"count": len(own) - _BYLINE}))
        facts = [
            ", ".join(names),
            self.paper.date[:4],
            escape(", ".join(self.paper.categories[:2])),
        ]
        return SafeString(" · ".join(filter(None, facts)))

    @cached_property
    def text(self) -> dict[str, SafeString]:
        """The abstract and a snippet of it; empty for a paper without one."""
        abstract = self.cards.typeset(self.paper.abstract)
        if not abstract.text:
            return {}
        marks = self.cards.marker(abstract.text)
        snippet = abstract.html(marks, abstract.snippet(marks))
        return {"abstract": abstract.html(marks), "snippet": snippet}

    @property
    def source(self) -> str:
        url = self.paper.url or (self.paper.doi and f"https://doi.org/{quote(self.paper.doi)}")
        return url if url.lower().startswith(("http://", "https://")) else ""

    @property
    def why(self) -> str:
        return " ".join(self.cards.explainer.summary(self.hit.reasons))

    @property
    def shares(self) -> SafeString:
        sentence = self.cards.explainer.sentence
        rows = (
            f"<li><b>{reason.share}%</b> {escape(sentence(reason))}</li>"
            for reason in self.hit.reasons
            if reason.share
        )
        return SafeString("".join(rows))

    @property
    def actions(self) -> SafeString:
        buttons, paper = self.cards.buttons, self.hit.paper
        return SafeString(buttons.tick("paper", paper, self.name) + buttons.save(paper, self.name))

    @property
    def signs(self) -> SafeString:
        return self.cards.buttons.tick("paper", self.hit.paper, self.name, compact=True)


class TopicCard:
    def __init__(self, cards: Cards, group: TopicGroup) -> None:
        self.cards, self.group = cards, group
        self.number = str(group.topic)
        self.label = cards.system.label(group.topic)
        self.href = cards.links.to("topic", group.topic) if cards.system.explores else ""
        self.papers = cards.papers(group.hits)

    @property
    def keywords(self) -> SafeString:
        return SafeString("".join(map(self.cards.buttons.keyword, self.group.keywords)))

    @property
    def actions(self) -> SafeString:
        return self.cards.buttons.tick("topic", self.number, self.label)

    @property
    def signs(self) -> SafeString:
        return self.cards.buttons.tick("topic", self.number, self.label, compact=True)

    @cached_property
    def related(self) -> list[Link]:
        view: View = "map" if self.cards.links.state.view == "map" else "topic"
        return [self.cards.topic_link(topic, view) for topic in self.group.related]

    @property
    def on_map(self) -> str:
        return self.cards.links.to("map", self.number)

    @property
    def more_papers(self) -> str:
        return self.cards.links.expanding(f"p{self.number}")

    @property
    def more_keywords(self) -> str:
        return self.cards.links.expanding(f"w{self.number}")


class PersonCard:
    def __init__(self, cards: Cards, person: Person) -> None:
        self.cards, self.person = cards, person
        authors = cards.system.index.authors
        author = authors.by_key(person.key)
        self.name = person.key if author is None else authors.names[author]
        self.href = cards.links.to("author", person.key)
        self.papers = person.papers

    @property
    def actions(self) -> SafeString:
        return self.cards.buttons.tick("author", self.person.key, self.name)

    @property
    def signs(self) -> SafeString:
        return self.cards.buttons.tick("author", self.person.key, self.name, compact=True)

    @property
    def topics(self) -> list[Link]:
        return [self.cards.topic_link(topic) for topic in self.person.topics]
