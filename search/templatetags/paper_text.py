from django import template

register = template.Library()


@register.filter
def without_latex(text: str) -> str:
    """The start of a title or an abstract, with accents and formulas spelt out."""
    from search.pages.typesetting import typeset  # Django loads every tag library on any page.

    return typeset(text[:1000]).plain
