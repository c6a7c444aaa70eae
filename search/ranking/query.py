"""The query language. Every string parses: what is not valid syntax is read as words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

MAX_DEPTH = 16
SENTENCE_WORDS = 8

_TOKEN = re.compile(
    r"""
    (?P<field>(?i:title|author|abstract)):(?=[^\s:)])
    | ["“„](?P<phrase>[^"“”„]*)["”“]
    | (?P<bracket>[()])
    | (?P<word>[^\s()"“”„]+)
    """,
    re.VERBOSE,
)
_SYNTAX = re.compile(r'[():*"“”„]|AND|OR|NOT')
_OPERATORS = ("AND", "OR", "NOT")
_PREFIX = re.compile(r"(\w{2,})\*[.,;?!]?")
_THREE_WORDS = re.compile(r"(?:(?<!\S)(?!(?:AND|OR|NOT) )[^\s()]+ ){3}")


class Text(NamedTuple):
    """A word, a quoted phrase or a prefix, in one field or (`field` empty) in any."""

    text: str
    field: str = ""
    is_phrase: bool = False
    is_prefix: bool = False


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Run:
    """Parts written side by side, with no operator between them."""

    parts: tuple["Node", ...]

    @property
    def is_sentence(self) -> bool:
        return sum(map(is_plain, self.parts)) >= SENTENCE_WORDS


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = Text | Not | Run | And | Or


def is_plain(node: Node) -> bool:
    return isinstance(node, Text) and not node.field and not node.is_phrase


def parse(query: str) -> Node:
    if not _SYNTAX.search(query):
        return Run(tuple(map(Text, query.split())))
    if (only := _TOKEN.fullmatch(query)) and only["phrase"]:
        return Run((Text(only["phrase"], is_phrase=True),))
    return _Parser(query).alternatives(field="")


def wanted(node: Node, negated: bool = False) -> Iterator[Text]:
    """The words, phrases and prefixes that the query asks for, rather than rules out."""
    if isinstance(node, Text):
        if not negated:
            yield node
    elif isinstance(node, Not):
        yield from wanted(node.part, not negated)
    else:
        for part in node.parts:
            yield from wanted(part, negated)


def _tokens(query: str) -> list[tuple[str, str]]:
    """Split a query, dropping brackets that have no partner or are nested too deeply."""
    # In a sentence set in capitals, AND is a word like any other.
    has_operators = not (query.isupper() and _THREE_WORDS.search(query + " "))
    tokens: list[tuple[str, str]] = []
    opened: list[int] = []
    for match in _TOKEN.finditer(query):
        kind = str(match.lastgroup)
        text = match[kind]
        if kind == "bracket" and text == "(":
            opened.append(len(tokens))
            tokens.append(("stray", text))
        elif kind == "bracket":
            if opened and len(opened) <= MAX_DEPTH:
                tokens[opened[-1]] = ("(", "(")
                tokens.append((")", ")"))
            del opened[-1:]
        elif kind == "word" and has_operators and text in _OPERATORS:
            tokens.append((text, text))
        else:
            tokens.append((kind, text))
    return [token for token in tokens if token[0] != "stray"]


class _Parser:
    """Recursive descent. NOT binds most tightly, then writing side by side, then AND, then OR."""

    def __init__(self, query: str) -> None:
        self.tokens = _tokens(query)[::-1]

    def peek(self) -> str:
        return self.tokens[-1][0] if self.tokens else "end"

    def accept(self, kind: str) -> bool:
        return self.peek() == kind and bool(self.tokens.pop())

    def alternatives(self, field: str) -> Node:
        parts = [self.conjunction(field)]
        while self.accept("OR"):
            parts.append(self.conjunction(field))
        return _joined(Or, parts)

    def conjunction(self, field: str) -> Node:
        parts = [self.run(field)]
        while self.accept("AND"):
            parts.append(self.run(field))
        return _joined(And, parts)

    def run(self, field: str) -> Run:
        parts: list[Node] = []
        while self.peek() not in ("end", ")", "AND", "OR"):
            part = self.operand(field)
            # Brackets around plain words are punctuation, as in "time sharing (TSS)".
            parts.extend(part.parts if isinstance(part, Run) else [part])
        return Run(tuple(parts))

    def operand(self, field: str) -> Node:
        negated = False
        while self.peek() in ("NOT", "field"):
            kind, text = self.tokens.pop()
            negated ^= kind == "NOT"
            field = text.lower() if kind == "field" else field

        part = self.atom(field)
        return Not(part) if negated and part != Run(()) else part

    def atom(self, field: str) -> Node:
        if self.accept("("):
            group = self.alternatives(field)
            self.accept(")")
            return group
        if self.peek() not in ("word", "phrase"):
            return Run(())

        kind, text = self.tokens.pop()
        if kind == "word" and (prefix := _PREFIX.fullmatch(text)):
            return Text(prefix[1], field, is_prefix=True)
        return Text(text, field, is_phrase=kind == "phrase")


def _joined(operator: type[And] | type[Or], parts: list) -> Node:
    parts = [part for part in parts if part != Run(())]
    if len(parts) > 1:
        return operator(tuple(parts))
    return parts[0] if parts else Run(())
