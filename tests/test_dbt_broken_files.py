"""Whatever stands wherever in a dbt project's YAML, smelt answers and writes valid JSON."""

import json
import random

import pytest
import yaml

from support.project import ROOT, Project

ROUNDS = 60
PATHS = ["models/all.yml", "dbt_project.yml", "models/a.sql", "snapshots/s.sql", "models/docs.md",
         "selectors.yml", "profiles.yml"]
SAMPLE = ROOT / "tests/fuzz/dbt_project.samples/everything"
FILES = dict(zip(PATHS, SAMPLE.read_text().split("\f")))
MISFITS = [None, "", "x", "a", "{{ 1 }}", "{{ none }}", "{{ [1] }}", "{{ {'name': 1} }}", "{{", 0,
           1.5, True, [], {}, [None], [[]], ["x"], [{}], {"x": None}, [{"name": "a"}]]


def slots(node):
    if isinstance(node, (dict, list)):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots(node[key])


def test_sample_is_sound(tmp_path):
    Project(tmp_path, FILES).run("parse")


@pytest.mark.parametrize("path", [path for path in PATHS if path.endswith(".yml")])
def test_misfits(path, tmp_path):
    project, rng = Project(tmp_path, FILES), random.Random(path)
    for _ in range(ROUNDS):
        tree = yaml.load(FILES[path], yaml.CSafeLoader)
        parent, key = rng.choice(list(slots(tree)))
        parent[key] = rng.choice(MISFITS)
        project.write({path: json.dumps(tree)})
        command = ["ls", "--selector", "s"] if path == "selectors.yml" else ["parse"]
        outcome = project.run(*command, code=(0, 2))
        assert "CRITICAL" not in outcome.stderr and "(null)" not in outcome.output
        if command == ["parse"] and outcome.code == 0:
            assert json.loads(project.read("target/manifest.json"))["metadata"]
