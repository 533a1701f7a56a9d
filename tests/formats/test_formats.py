"""Every release must open what earlier ones stored.

Each folder here holds two projects as a release left them. Never change one: add a folder when a
format changes. The smelt project was built on the targets prod and dev, with a gap left in `daily`,
and dev's database holds the rows of `_smelt_state`. In the dbt project the model `bad` failed.
"""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from support.project import Project


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    folder = shutil.copytree(request.param, tmp_path / "stored")
    for path in folder.rglob("*.gz"):
        path.with_suffix("").write_bytes(gzip.decompress(path.read_bytes()))
    return folder


def test_a_run_carries_on_from_the_state_in_the_target(stored):
    project = Project(stored / "smelt")
    assert "2025-01-03..2025-01-04" in project.run("status").stdout
    project.execute("UPDATE events SET n = 2")
    project.run("build")
    assert project.rows("SELECT n FROM daily ORDER BY day") == [[n] for n in "11212"]


def test_local_files_are_read_and_added_to(stored):
    """One that was not understood would count as empty, and lose what it says of prod."""
    project = Project(stored / "smelt")

    def of_prod():
        return {path: json.loads(path.read_text())["targets"]["prod"]
                for path in project.root.rglob("*.json")}

    before = of_prod()
    project.write({"models/names.sql": "SELECT id FROM smelt.metals"})
    assert '"name" removed' in project.run("build").output
    assert of_prod() == before and len(before) == 6
    assert project.run("history").stdout.count("build") == 2


@pytest.mark.parametrize("selector, name", [("state:modified", "good"), ("result:error", "bad")])
def test_dbts_artifacts_serve_as_state(stored, selector, name):
    project = Project(stored / "dbt", {"models/good.sql": "SELECT 1 AS changed"})
    (project.root / "target").rename(project.root / "old")
    listed = project.run("ls", "--select", selector, "--state", "old", "--output", "name")
    assert listed.stdout.split() == [name]
