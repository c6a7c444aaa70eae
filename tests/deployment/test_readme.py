"""The README's commands, as written. `test_installing.py` covers its pip lines."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.crowd.browser import Browser, Waits
from benchmarks.crowd.site import Server
from tests.fixtures.demo import check_demo
from tests.fixtures.installation import ROOT, Installation

pytestmark = pytest.mark.deployment

BLOCKS = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), flags=re.DOTALL)
LINES = [line.split("#")[0].strip() for block in BLOCKS for line in block.splitlines()]


def test_make_demo_serves_in_a_fresh_clone(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)

    assert LINES[0] == "make demo"
    make = Installation(tmp_path / "home", program=["make", "--directory", clone])
    check_demo(make, options=["ARGS=--port 0 --no-browser"])
    shutil.rmtree(clone)


def test_the_commands_lead_from_arxiv_to_an_open_study(arxiv, tmp_path):
    subjects = ["query expansion", "clustering documents", "neural networks", "web crawling"]
    arxiv.records = [
        (f"2601.{n:05}", "2026-02-01", f"A study of {subjects[n % 4]}, part {n}") for n in range(40)
    ]
    arxiv.page_size = len(arxiv.records)
    user = Installation(tmp_path / "home", BERRYPICK_ARXIV_URL=arxiv.url)
    user.env["PATH"] = f"{Path(sys.executable).parent}:{user.env['PATH']}"

    *commands, last = [line for line in LINES if line.startswith("berrypick ")]
    printed = {
        command.split()[1]: subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=user.env, text=True
        )
        for command in commands
    }

    assert "A study of query expansion" in printed["search"]
    assert "Simulated data" in (tmp_path / "report" / "report.html").read_text()
    assert last == "berrypick serve"
    with Server(user) as server:
        consent = Browser(server.port, Waits()).page("step", "/join/example/")
    assert "I agree to take part" in consent.text_content()
