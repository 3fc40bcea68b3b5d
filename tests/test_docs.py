"""Runs the examples in the README and docs/, page by page, in a folder that holds the example workspaces."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_says(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "resources/examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    names = {}
    for language, example in examples(page):
        if language == "python":
            exec(compile(example, page.name, "exec"), names)
            continue
        for command, expected in re.findall(
            r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", example, re.MULTILINE
        ):
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
            found = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, **output).stdout
            found += "\n" if found and not found.endswith("\n") else ""
            assert OutputChecker().check_output(expected, found, ELLIPSIS), f"$ {command}\n{found}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_runner_explains_itself_without_installing(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    result = subprocess.run(
        [sys.executable, "-S", tmp_path / "run", "--help"], capture_output=True, text=True
    )
    assert "./run test" in result.stdout
    assert not (tmp_path / ".venv").exists()
