"""The product as a user installs it: in a clean environment, away from the checkout."""

import os
import subprocess
import sys

import pytest

from tests.fixtures.demo import check_demo
from tests.fixtures.installation import ROOT, Installation

pytestmark = pytest.mark.deployment


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def wheel(folder):
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_works_once_installed(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")

    pip(programs / "python", "install", "--constraint", ROOT / "constraints.txt", source(tmp_path))

    check_demo(Installation(tmp_path / "home", program=[programs / "berrypick"]))
