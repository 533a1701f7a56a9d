"""Loads the seed files in seeds/, and some that are too large or too odd to keep as text."""

import gzip
import json
from pathlib import Path

import pytest
import yaml

from support import duckdb
from support.project import DBT_FILES, SMELT_FILES, Project

STEP_KEYS = {"name", "csv", "file", "saved_as", "settings", "pin", "sql_before", "flags", "env",
             "fails", "columns", "rows", "select", "count", "last", "says", "quiet"}
CASES = [
    pytest.param(path.stem.startswith("dbt"), case, id=f"{path.stem}/{case['name']}")
    for path in sorted(Path(__file__).with_name("seeds").glob("*.yml"))
    for case in yaml.load(path.read_bytes(), yaml.CSafeLoader)
    if "name" in case
]


def write_seed(project, step):
    parts = step["csv"] if isinstance(step["csv"], list) else [step["csv"]]
    text = "".join(part if isinstance(part, str) else part[0] * part[1] for part in parts)
    content, name = text.encode(step.get("saved_as", "utf-8")), step.get("file", "t.csv")
    project.write({f"seeds/{name}": gzip.compress(content, 1) if name.endswith(".gz") else content})


def write_settings(project, is_dbt, settings):
    if is_dbt:
        config = {"seeds": {"shop": {"t": {"+" + key: value for key, value in settings.items()}}}}
        project.write({"dbt_project.yml": DBT_FILES["dbt_project.yml"] + yaml.dump(config)})
    else:
        text = settings if isinstance(settings, str) else json.dumps(settings, indent=1)
        project.write({"seeds/t.yml": text})


def check_table(project, step):
    with duckdb.connect(project.database) as database:
        if "columns" in step:
            columns = database.rows("SELECT column_name, column_type FROM (DESCRIBE main.t)")
            assert columns == [list(column) for column in step["columns"].items()]
        if "rows" in step:
            assert database.rows(step.get("select", "FROM main.t")) == step["rows"]
        if "count" in step:
            assert database.rows("SELECT count(*) FROM main.t") == [[str(step["count"])]]
        if "last" in step:
            assert database.rows("FROM main.t ORDER BY rowid DESC LIMIT 1") == [step["last"]]


def play(project, is_dbt, step):
    assert set(step) <= STEP_KEYS
    if "csv" in step:
        write_seed(project, step)
    if "settings" in step:
        write_settings(project, is_dbt, step["settings"])
    if "pin" in step:
        project.run("pin")
        assert yaml.safe_load(project.read("seeds/t.yml")) == step["pin"]
    if "sql_before" in step:
        project.execute(step["sql_before"])
    output = project.run("seed", *step.get("flags", []), env=step.get("env"),
                         code=(1, 2) if step.get("fails") else 0).output.lower()
    for words in step.get("says", []):
        assert words.lower() in output
    assert not (step.get("quiet") and "warning" in output), output
    if step.keys() & {"columns", "rows", "count", "last"}:
        check_table(project, step)


@pytest.mark.parametrize("is_dbt, case", CASES)
def test_case(is_dbt, case, tmp_path):
    project = Project(tmp_path / "my project", DBT_FILES if is_dbt else SMELT_FILES)
    for step in case.get("steps", [case]):
        play(project, is_dbt, step)


def test_gzip_members_are_joined(project):
    project.write({"seeds/t.csv.gz": gzip.compress(b"n\n1\n") + gzip.compress(b"2\n")})
    project.run("seed")
    assert project.rows("FROM t") == [["1"], ["2"]]


@pytest.mark.parametrize("damage", [lambda z: z[:-9], lambda z: z[:-8] + bytes(8), lambda z: z[3:]])
def test_damaged_gzip_is_refused(project, damage):
    project.write({"seeds/t.csv.gz": damage(gzip.compress(b"n\n1\n2\n"))})
    assert "not valid gzip" in project.run("table", "t", code=(1, 2)).output


@pytest.mark.parametrize("columns, code, words", [(10000, 0, "c9999"), (10001, (1, 2), "10,000")])
def test_column_limit(project, columns, code, words):
    header = ",".join(f"c{i}" for i in range(columns))
    project.write({"seeds/t.csv": header + "\n" + (",".join("1" * columns) + "\n") * 30})
    assert words in project.run("table", "t", code=code).output


def test_folder_with_spaces(project):
    project.write({"seeds/price lists/été 2024.csv": "n\n1\n"})
    project.run("seed", env={"LC_ALL": "C"})
    assert project.rows('FROM "price lists_été 2024"') == [["1"]]
