"""Awkward names of files, columns and schemas stay text, in SQL and in what smelt writes."""

import csv
import io
import json

import pytest
import yaml

from engines.targets import on

NAMES = ["a'b", 'a"b', "a`b", "a\\", "x; DROP TABLE t; --", "$$ %s %n {0} $1", "${x} {{ y }}",
         "<script>&amp;", "k: v #c", "*é 表", "null", "[a]"]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return text.getvalue()


def quoted(engine, name):
    mark = "`" if engine == "spark" else '"'
    return mark + name.replace(mark, mark * 2) + mark


@pytest.mark.parametrize("engine", [on(engine) for engine in ("duckdb", "postgres", "spark")])
def test_columns(engine, project_on, tmp_path):
    project = project_on(engine, tmp_path)
    cells = [f"<{name}" for name in NAMES]
    project.write(project.base_files(is_dbt=False) | {
        "seeds/t.csv": as_csv([NAMES, cells]),
        "models/m.sql": "---\nmaterialization: table\n---\nSELECT * FROM smelt.t"}).run("pin")
    sidecar = yaml.safe_load(project.read("seeds/t.yml"))
    assert [column["name"] for column in sidecar["columns"]] == NAMES
    for column, cell in zip(sidecar["columns"], cells):
        column["tests"] = ["unique", {"accepted_values": {"values": [cell]}}]
    project.write({"seeds/t.yml": yaml.dump(sidecar)}).run("build")
    assert list(project.columns("m")) == NAMES and project.rows("SELECT * FROM m") == [cells]
    assert project.run("query", "SELECT * FROM smelt.m", "--format", "json").json() == [
        dict(zip(NAMES, cells))]
    assert list(json.loads(project.read(".smelt/schemas/m.json"))["targets"]["dev"]) == NAMES
    project.write({"seeds/t.csv": as_csv([NAMES, cells[::-1]])})
    assert project.run("diff", "--format", "json", code=(0, 1)).json()


@pytest.mark.parametrize("engine, kind", [
    on(engine, kind) for engine in ("duckdb", "postgres") for kind in ("smelt", "dbt")])
def test_files_and_schemas(engine, kind, project_on, tmp_path):
    project, schema = project_on(engine, tmp_path), "s'\"\\; -- $$ %s"
    files = project.base_files(is_dbt=kind == "dbt")
    project.write({path: text.replace("schema: main", f"schema: {json.dumps(schema)}")
                   for path, text in files.items()})
    for version in "1", "2", "x":  # made, refilled, and with another type
        project.write({f"seeds/{name}.csv": f"v\n{version}\n" for name in NAMES}).run("build")
        every = " UNION ALL ".join(f"SELECT v FROM {quoted(engine, schema)}.{quoted(engine, name)}"
                                   for name in NAMES)
        assert project.rows(every) == [[version]] * len(NAMES)
    project.run("diff")
    project.run("docs", "generate")
    page, = project.root.glob("target/**/*.html")
    assert "<script>&amp;" not in page.read_text()
    for path in project.root.rglob("*.json"):
        json.loads(path.read_text())


@pytest.mark.engines
def test_spark_refuses_a_table_that_it_cannot_name(project_on, tmp_path):
    project = project_on("spark", tmp_path)
    project.write(project.base_files(is_dbt=False) | {"seeds/t.csv": "v\n1\n"}).run("seed")
    project.write({"seeds/x`; DROP TABLE t; --.csv": "v\n1\n"}).run("seed", code=(1, 2))
    assert project.names() == ["t"]
