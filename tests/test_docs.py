"""The manual's examples run, and its links lead somewhere. tests/adapters runs pipelines.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.oracles import FIXTURES

ROOT = FIXTURES.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(sh|bash|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUN_HERE = ["README", "cuts", "evaluation", "record", "reference", "report", "rules"]


@pytest.mark.parametrize("page", [p for p in PAGES if p.stem in RUN_HERE], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shutil.copytree(FIXTURES, "fixtures")
    examples = EXAMPLE.findall(page.read_text(encoding="utf-8"))
    assert examples
    for language, code in examples:
        command = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
        done = subprocess.run([*command, code], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
