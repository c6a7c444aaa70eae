import re

import pytest
from django.core.management import get_commands

from berrypick.console import COMMANDS
from tests.fixtures.installation import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_command_is_in_the_help_and_the_reference():
    apps = ("analysis", "berrypick", "jobs", "search", "studies")
    reference = (ROOT / "docs" / "reference" / "commands.md").read_text()

    assert {name for name, app in get_commands().items() if app in apps} == set(COMMANDS)
    assert [name for name in COMMANDS if f"`{name} " not in reference] == []
