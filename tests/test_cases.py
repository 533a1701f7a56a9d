"""Plays the scenarios in cases/."""

from pathlib import Path

import pytest

from support import cases
from support.project import Project

FILES = sorted(Path(__file__).with_name("cases").rglob("*.yml"))


@pytest.mark.parametrize("case", [case for path in FILES for case in cases.load(path)])
def test_case(case, tmp_path):
    cases.play(Project(tmp_path / "project"), case)
