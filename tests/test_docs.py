"""Runs the examples in the documentation, and follows its links.

A fenced block whose info string has `file=PATH` writes that file, in a scratch folder that lasts
for the page. In a `console` block each line after `$ ` is run there, and the lines below it must
appear in its output, in order; `...` stands for anything, and so does a timing. A command that
ends in `# fails` must fail.
"""

import re
import subprocess
from pathlib import Path

import pytest

from support.project import ROOT, Project, environment

BLOCK = re.compile(r"^(`{3,})(.*?)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
TIMING = re.compile(r"\b\d+(\.\d+)? ?m?s\b")
PAGES = [page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
         if "```console" in page.read_text()]
MARKDOWN = sorted(page for folder in (".", "docs", "tests/**", "examples/*", "editors/*")
                  for page in ROOT.glob(f"{folder}/*.md"))


def pattern(lines):
    pieces = [piece for line in lines for piece in TIMING.sub("...", line).split("...")]
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def run_command(folder, command, expected):
    """Returns the folder that the command ends in, since it may be a `cd`."""
    script = f"{command}\ncode=$?; echo; pwd; exit $code"
    done = subprocess.run(["bash", "-c", script], cwd=folder, env=environment(), text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, timeout=300)
    *lines, last_folder = done.stdout.splitlines()
    assert done.returncode in ((1, 2) if command.endswith("# fails") else (0,)), done.stdout
    rest = " ".join(" ".join(lines).split())
    for piece in pattern(expected):
        assert piece in rest, f"$ {command}\nlacks {piece!r}:\n{done.stdout}"
        rest = rest.split(piece, 1)[1]
    return Path(last_folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path):
    folder = Project(tmp_path / "project").root
    for _, info, body in BLOCK.findall(page.read_text()):
        if target := re.search(r"\bfile=(.+)", info):
            Project(folder, {target[1]: body})
        elif info == "console":
            for entry in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, *expected = entry.splitlines()
                folder = run_command(folder, command, expected)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    """Those that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_relative_links_resolve():
    links = [(page, link) for page in MARKDOWN
             for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page))]
    broken = [f"{page.relative_to(ROOT)}: {link}" for page, link in links
              if not leads_somewhere(page, link)]
    assert links and not broken, broken
