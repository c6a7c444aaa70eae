"""Plain text from the LaTeX that authors leave in titles, abstracts and names.

Regular expressions do this about a hundred times faster than a LaTeX parser, and they never
drop the rest of a line after a bare percent sign.
"""

import re
import unicodedata

_ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323",
    "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
_LETTERS = {
    "ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ",
    "AE": "Æ", "oe": "œ", "OE": "Œ", "i": "ı", "dj": "đ", "DJ": "Đ", "dh": "ð", "th": "þ",
}  # fmt: skip
_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau"
    "|phi|chi|psi|omega"
)

_BASE = r"\\[ij](?![A-Za-z]) ?|[A-Za-z]"
_ACCENT = re.compile(
    rf"""\\([`'^~=."]|[urHvdckb](?![A-Za-z])) ?(?:\{{({_BASE})\}}|({_BASE}))""",
)
_LETTER = re.compile(rf"\\({'|'.join(_LETTERS)})(?![A-Za-z])(?:\{{\}}| )?")

# Every repetition stops at the next delimiter, so unclosed ones cannot make matching quadratic.
# A dollar sign before a digit is money if the next one also looks like an opening.
FORMULA = re.compile(
    r"""
      \\\$
    | \$\$ (?P<display>[^$]+) \$\$
    | \$ (?!\d[^$]*(?:\$\d|\s\$[\w\\])) (?P<inline>[^$]+) \$
    | \\[(\[] (?P<bracketed>(?:[^\\]|\\[^()\[\]])*+) \\[)\]]
    | \\begin\{(?:equation|eqnarray|align|displaymath|gather)\*?\}
      (?P<environment>(?:[^\\]|\\(?!begin|end))*+) \\end\{[a-z*]+\}
    """,
    re.VERBOSE,
)
_FONT = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|[mh]box|rm|bf|it|sf|cal|tt|em|sc)\b")
_NAMED_SYMBOL = re.compile(rf"\\(?:var)?({_GREEK})(?![a-z])", re.IGNORECASE)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+\*?|.)", re.DOTALL)
_PROSE_WORD = re.compile(r"[^\W\d_]{4,}")
REFERENCE = re.compile(
    r"\\(?:cite[a-z]*|(?:eq|c|auto)?ref|label|begin|end|href|[vh]space)\*?"
    r"(?:\[[^\[\]]*\])?\{[^{}]*\}"
)
_LOGO = re.compile(r"\\((?:La|Bib)?TeX)")


def decode_accents(text: str) -> str:
    r"""Turn accent commands into letters: ``M\"uller`` becomes ``Müller``. Braces stay."""
    if "\\" not in text:
        return text
    text = _ACCENT.sub(_accented_letter, text)
    return _LETTER.sub(lambda match: _LETTERS[match[1]], text)


def strip_latex(text: str) -> str:
    """Remove markup and formulas, but keep the ones that are words, as in ``$k$-means``."""
    if "$" in text or "\\" in text:
        text = FORMULA.sub(_words_of_formula, text)
    if "\\" in text:
        text = REFERENCE.sub(" ", decode_accents(text))
        text = _NAMED_SYMBOL.sub(r"\1", _LOGO.sub(r"\1", text))
        text = _COMMAND.sub(_text_of_command, text)
    return text.replace("{", "").replace("}", "")


def _accented_letter(match: re.Match[str]) -> str:
    letter = (match[2] or match[3]).strip("\\ ")
    return unicodedata.normalize("NFC", letter + _ACCENTS[match[1]])


def _text_of_command(match: re.Match[str]) -> str:
    symbol = match[0][1:]
    if symbol == "-":
        return ""
    return symbol if symbol in "%&#_" else " "


def _words_of_formula(match: re.Match[str]) -> str:
    if match.lastgroup is None:
        return "$"
    formula = _FONT.sub("", match[match.lastgroup]).replace("\\ell", "l")
    name = re.sub(r"[{}_^]", "", _NAMED_SYMBOL.sub(r"\1", formula)).strip()

    start, end = match.span()
    before, after = match.string[start - 1 : start], match.string[end : end + 1]
    attached = any(side == "-" or side.isalnum() for side in (before, after))
    is_word = len(name) > 1 and not re.search(r"[\\_^]", formula)
    if name.isalnum() and (attached or is_word):
        return name
    # Whole words inside are prose that a stray dollar sign caught, or \text{...}.
    return " ".join(["", *_PROSE_WORD.findall(_COMMAND.sub(" ", formula)), ""])
