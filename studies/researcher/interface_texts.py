"""The fixed texts of participants' pages, read from their source so that the list stays whole."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from django.utils.translation import gettext
from django.utils.translation.template import templatize

_STUDIES = Path(__file__).parent.parent
_CALL = re.compile(r"""gettext\(u?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\)""")


def interface_texts() -> list[str]:
    """In the active language, with an ellipsis for whatever is filled in."""
    return [re.sub(r"%\(\w+\)[sd]|#", "…", gettext(text)) for text in _marked_for_translation()]


@cache
def _marked_for_translation() -> list[str]:
    return list(dict.fromkeys([*_in_templates(), *_in_code()]))


def _in_templates() -> Iterator[str]:
    for path in sorted((_STUDIES / "templates/studies/participant").rglob("*.html")):
        yield from map(
            ast.literal_eval, _CALL.findall(templatize(path.read_text(encoding="utf-8")))
        )


def _in_code() -> Iterator[str]:
    for path in sorted((_STUDIES / "participant").glob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(func=ast.Name("_"), args=[ast.Constant(str(text))]):
                    yield text
