"""Plays the scenarios in cases/ on each engine."""

from pathlib import Path

import pytest

from support import cases

ENGINES = ["duckdb", "postgres", "spark"]
FILES = sorted(Path(__file__).with_name("cases").glob("*.yml"))


def on(engine, *values, name=""):
    marks = [] if engine == "duckdb" else [pytest.mark.engines]
    return pytest.param(engine, *values, id=f"{engine}/{name}", marks=marks)


@pytest.mark.parametrize("engine, case", [
    on(engine, *case.values, name=case.id)
    for engine in ENGINES for path in FILES for case in cases.load(path)
    if engine in case.values[0].get("engines", ENGINES)])
def test_case(engine, case, project_on, tmp_path):
    project = project_on(engine, tmp_path)
    scenario = {key: value for key, value in case.items() if key != "engines"}
    cases.play(project, scenario, project.base_files(is_dbt=case.get("kind") == "dbt"))
