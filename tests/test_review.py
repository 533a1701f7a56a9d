"""`smelt diff` against git, and on random edits."""

import collections
import random
import subprocess

import pytest

from support.project import SMELT_FILES, Project


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit(folder):
    git(folder, "add", ".")
    git(folder, "commit", "--allow-empty", "-m", "step")


def changes(project, *arguments):
    return project.run("diff", "--format", "json", *arguments).json()


@pytest.fixture
def nested(tmp_path):
    """A project in a folder of a repository whose first commit lacks it."""
    git(tmp_path, "init")
    commit(tmp_path)
    return Project(tmp_path / "data team", SMELT_FILES)


def test_the_old_file_is_read_by_its_own_settings(nested):
    nested.write({
        "seeds/a.csv": "id;price\n1;1,5\n2;2,5\n", "seeds/a.yml": 'decimal_separator: ","\n',
        "seeds/gone.csv": "x\n1\n", "seeds/same.csv": "x\n1\n"})
    commit(nested.root)
    nested.write({"seeds/a.csv": "id,price\n1,1.5\n", "seeds/a.yml": None, "seeds/gone.csv": None,
                  "seeds/new.csv": "x\n1\n"})
    status = git(nested.root, "status", "--short")
    found = [(row["seed"], row["change"], row["line"], row["old"])
             for row in changes(nested, "--against", "HEAD")]
    assert found == [("a", "row removed", 3, "2,2.5"), ("new", "seed added", None, None),
                     ("new", "column added", None, None), ("gone", "seed removed", None, None)]
    assert changes(nested, "same", "--against", "HEAD") == []
    assert git(nested.root, "status", "--short") == status
    assert list(nested.root.glob("target/*")) + list(nested.root.glob("target/.*")) == []


def test_against_needs_no_target(nested):
    nested.write({"smelt.yml": "name: a\npaths: [seeds]\ntargets:\n"
                               "  dev: {type: postgres, schema: s, url: '${UNSET_URL}'}\n",
                  "seeds/a.csv": "x\n1\n"})
    commit(nested.root)
    nested.run("diff", "--against", "HEAD", "--exit-code")
    assert "seed added" in nested.run("diff", "--against", "HEAD~1", "--exit-code", code=1).stdout


@pytest.mark.parametrize("revision", ["nope", "--output=planted", "HEAD:seeds"])
def test_an_unknown_revision_is_named(nested, revision):
    assert revision in nested.run("diff", f"--against={revision}", code=2).stderr
    assert not (nested.root / "planted").exists()


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_are_reported_exactly(project, seed):
    rng = random.Random(seed)

    def table():
        return [f"{rng.randrange(9)},{rng.choice(['', 'a', 'b'])},{rng.choice(['true', ''])}"
                for _ in range(rng.choice([60, 5000]))]

    old, new = table(), table()
    project.write({"seeds/t.csv": "\n".join(["n,s,b", *old])}).run("seed")
    found = changes(project.write({"seeds/t.csv": "\n".join(["n,s,b", *new])}))
    added = [row for row in found if row["change"] == "row added"]
    removed = [row["old"] for row in found if row["change"] == "row removed"]
    count = collections.Counter
    assert count(row["new"] for row in added) == count(new) - count(old)
    assert count(removed) == count(old) - count(new)
    assert all(new[row["line"] - 2] == row["new"] for row in added)
