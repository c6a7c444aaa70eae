"""The studies that a researcher can start from."""

import json
import re

from django.conf import settings

TEMPLATES = {
    "example": "Topic search against keyword search, within subjects",
    "thesis": "The original study: the classic topic engine against newest-first keyword search",
    "between": "With and without explanations, between subjects",
}


def template_text(name: str, *, collection: str | None = None, slug: str | None = None) -> str:
    """A template's YAML, with its comments, for `yaml_file.parse` or for a person."""
    text = (settings.FIXTURES / "studies" / f"{name}.yaml").read_text(encoding="utf-8")
    for field, value in (("collection", collection), ("slug", slug)):
        if value is not None:
            is_plain = re.fullmatch(r"\w[\w.-]*", value) and value.lower() != "null"
            line = f"{field}: {value if is_plain else json.dumps(value, ensure_ascii=False)}"
            old = re.findall(rf"^{field}: .*$", text, flags=re.MULTILINE)[0]
            text = text.replace(f"\n{old}\n", f"\n{line}\n", 1)
    return text
