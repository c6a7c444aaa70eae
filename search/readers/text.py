"""A field's text on one line, without control characters or what is left of HTML."""

import html
import re
import unicodedata

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{2,6}|#x[0-9A-Fa-f]{2,5});")
# Publishers leave these in exports. Only a closed pair is markup: "a<b>c" may be mathematics.
MARKUP = re.compile(r"<(i|b|em|strong|italic|bold|su[bp]|inf|scp|(?:jats:)?p)>([^<]*)</\1>", re.I)
MARKUP_DEPTH = 3


def clean_text(text: str) -> str:
    for _ in range(MARKUP_DEPTH):
        if "&" not in text and "</" not in text:
            break
        text = MARKUP.sub(r"\2", ENTITY.sub(lambda match: html.unescape(match[0]), text))
    return one_line(text)


def one_line(text: str) -> str:
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(CONTROL.sub("", text).split())
    return unicodedata.normalize("NFC", text.strip())
