"""A LaTeX formula as MathML, and as plain text."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

_LONGEST_FORMULA = 1000
# Macros that use one another, or nested \sideset, turn a few lines into gigabytes.
_MULTIPLYING = re.compile(r"\\(?:[egx]?def|let|[a-z]*(?:command|environment)|sideset)(?![A-Za-z])")
_BARE_PERCENT = re.compile(r"(?<!\\)%")  # The converter would read it as a comment.
_FUNCTION_NAME = re.compile(r"<mi>[a-z]{2,}</mi>(?=<m[in]>)")  # The "log" of "log n".
_ELEMENTS = {
    "math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "msub", "msup",
    "msubsup", "munder", "mover", "munderover", "mstyle", "mpadded", "mphantom", "mtable", "mtr",
    "mtd",
}  # fmt: skip
_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "accent", "width", "linethickness"}


@lru_cache(maxsize=1 << 14)
def mathml(formula: str) -> str:
    """A formula as MathML or, if it cannot be read, as its source."""
    # Slow to import, and `berrypick search` needs none once its index is built.
    from latex2mathml.converter import convert_to_element

    if len(formula) <= _LONGEST_FORMULA and not _MULTIPLYING.search(formula):
        try:
            markup = _markup(convert_to_element(_BARE_PERCENT.sub(r"\\%", formula)))
            return _FUNCTION_NAME.sub(r'\g<0><mspace width="0.17em"></mspace>', markup)
        except Exception:  # Its errors share no base class.
            pass
    return f"<code>{escape(formula)}</code>"


def _markup(element: Element) -> str:
    r"""The converter's own output would let HTML through from \text, and links from \href."""
    tag, content = element.tag, _text(element.text) if element.text else ""
    if len(element):
        content += "".join(map(_markup, element))
        # \mathop{...} gives a row inside a symbol, where a browser would read it as HTML.
        tag = "mrow" if tag in ("mi", "mo") else tag
    if tag not in _ELEMENTS:
        return content

    opening = tag
    for name, value in element.items():
        if name in _ATTRIBUTES:
            opening += f' {name}="{escape(value)}"'
    return f"<{opening}>{content}</{tag}>"


@lru_cache(maxsize=1 << 10)
def _text(text: str) -> str:
    """The converter writes symbols as character references, even inside its tree."""
    return escape(unescape(text), quote=False)


def spelt_out(formula: str) -> str:
    text = re.sub(r"\\[dt]?frac\{(\w+)\}\{(\w+)\}", r"\1/\2", formula)
    text = re.sub(r"\\(?:math[a-z]+|text[a-z]*|operatorname|left|right|[,;!])(?![a-z])", "", text)
    text = re.sub(r"\\([A-Za-z]+)", _symbol, text)
    return re.sub(r"(?<!\\)\{(\w*)\}", r"\1", text).replace("\\", "")


def _symbol(command: re.Match[str]) -> str:
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(command[0])
    return chr(int(code, 16)) if code else command[1]
