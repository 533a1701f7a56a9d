"""Plays the scenarios in cases/ on each engine."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from engines.targets import on
from support import cases
from support.project import Project

ENGINES = ["duckdb", "postgres", "spark"]
FILES = sorted(Path(__file__).with_name("cases").glob("*.yml"))


@pytest.mark.parametrize("engine, case", [
    on(engine, *case.values, name=case.id)
    for engine in ENGINES for path in FILES for case in cases.load(path)
    if engine in case.values[0].get("engines", ENGINES)])
def test_case(engine, case, project_on, tmp_path):
    project = project_on(engine, tmp_path)
    scenario = {key: value for key, value in case.items() if key != "engines"}
    cases.play(project, scenario, project.base_files(is_dbt=case.get("kind") == "dbt"))


@pytest.mark.parametrize("engine", [on(engine) for engine in ENGINES if engine != "duckdb"])
def test_the_example_gives_the_same_rows(engine, project_on, tmp_path):
    here = Project.from_example("timeseries", tmp_path)
    there = project_on(engine, tmp_path)
    shutil.copytree(here.root, there.root, dirs_exist_ok=True)
    there.write(there.base_files(is_dbt=False)).run("build")
    here.run("build")
    tables = [f"{path.parent.name}_{path.stem}" for path in here.root.glob("models/*/*.sql")
              if "ephemeral" not in path.read_text()]
    assert tables
    for table in tables:
        ours, theirs = (Counter(map(tuple, project.rows(f"SELECT * FROM {table}")))
                        for project in (here, there))
        assert ours == theirs, table
