from functools import lru_cache

import nh3
from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()

# Images are off: one from another site would tell that site who is taking part.
_parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@register.filter
@lru_cache(maxsize=256)
def markdown(text: str, top: int = 2) -> SafeString:
    """A researcher's Markdown as safe HTML, with its headings starting at level `top`."""
    tokens = _parser.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(6, top + levels.index(token.tag))}"

    html = _parser.renderer.render(tokens, _parser.options, {})
    return mark_safe(nh3.clean(html, set_tag_attribute_values={"a": {"target": "_blank"}}))
