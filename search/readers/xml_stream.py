"""Streams the records of an XML file, in bounded memory and without expanding entities."""

import re
from collections.abc import Collection, Iterator
from typing import TypeAlias

from lxml import etree

from search.readers import limits
from search.readers.limits import UnreadableFileError
from search.readers.sources import Source
from search.readers.xml_text import BLOCK, mended_blocks

Element: TypeAlias = etree._Element

ROOT = "end-of-file"


def elements(source: Source, names: Collection[str]) -> Iterator[Element]:
    """Each element with one of these local names, which is freed when the next is asked for."""
    if "<!ENTITY" in source.opening and "<!DOCTYPE" in source.opening:
        raise UnreadableFileError(
            f"{source.name} declares XML entities, which are refused because they can read other "
            "files or expand without bound. Remove its DOCTYPE."
        )
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{spelled}" for name in names for spelled in {name, name.title(), name.upper()}],
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    # A root of our own admits files that are a bare series of records, and rules out a DTD.
    parser.feed(f"<{ROOT}>")
    unfinished, line, ending = 0, 1, ""
    for text in mended_blocks(source.pieces(BLOCK)):
        unfinished += len(text)
        ending = text.rstrip()[-1:] or ending
        if unfinished > limits.RECORD_CHARACTERS + 2 * BLOCK:
            raise limits.oversized(source.line(line))
        try:
            parser.feed(text)
        except etree.XMLSyntaxError as error:
            raise _malformed(source, error) from None
        for _, element in parser.read_events():
            unfinished, line = 0, element.sourceline
            yield element
            _free(element)
    try:
        parser.feed(f"</{ROOT}>")
        parser.close()
    except etree.XMLSyntaxError as error:
        if ending != ">" or ROOT in error.msg:
            raise limits.truncated(source.line(error.lineno)) from None
        raise _malformed(source, error) from None


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


class Children:
    """An element's children by their local names, in lower case."""

    def __init__(self, element: Element) -> None:
        self.by_name: dict[str, list[Element]] = {}
        for child in element:
            self.by_name.setdefault(name(child), []).append(child)

    def all(self, *names: str) -> list[Element]:
        return [child for wanted in names for child in self.by_name.get(wanted, ())]

    def texts(self, *names: str) -> list[str]:
        return [text(child).strip() for child in self.all(*names)]

    def text(self, *names: str) -> str:
        return next(filter(None, self.texts(*names)), "")


def _free(element: Element) -> None:
    element.clear()
    for node in [element, *element.iterancestors()]:
        while node.getprevious() is not None:
            del node.getparent()[0]


def _malformed(source: Source, error: etree.XMLSyntaxError) -> UnreadableFileError:
    cause = re.sub(r", line \d+, column \d+", "", error.msg).strip()
    return UnreadableFileError(
        f"{source.line(error.lineno)}: the XML is not well formed ({cause}). "
        "Close every tag, and in text write < as &lt;."
    )
