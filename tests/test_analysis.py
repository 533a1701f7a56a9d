"""What `table` and `validate` promise beyond the cases in cases/analysis.yml."""

import os

import pytest
from support.project import ROOT, Project

EXAMPLES = sorted(path.name for path in (ROOT / "examples").iterdir() if path.is_dir())


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_clean(name, tmp_path):
    Project.from_example(name, tmp_path).run("validate", "--warn-error")


def test_types_are_those_that_a_build_gives(tmp_path):
    project = Project.from_example("timeseries", tmp_path)
    project.run("build")
    for node in project.run("ls", "--format", "json").json():
        if node["kind"] in ("seed", "model") and node["table"]:
            said = project.run("table", node["name"], "--format", "json").json()
            built = project.columns(node["table"])
            assert [(column["name"], column["type"]) for column in said] == list(built.items())


def test_table_loads_duckdb_for_a_model_and_not_for_a_seed(project):
    project.write({"seeds/s.csv": "a\n1\n", "models/m.sql": "FROM smelt.s"})
    for name, loads in [("s", False), ("m", True)]:
        outcome = project.run("table", name, env={"LD_DEBUG": "files"})
        assert ("libduckdb" in outcome.stderr) == loads


def test_checking_a_model_has_no_effect(project, tmp_path):
    leak = tmp_path / "leak.csv"
    copy = f"COPY (SELECT 1) TO '{leak}'"
    project.write({"models/a.sql": copy,
                   "models/s.yml": f'columns: [{{name: a, type: "INT); {copy}; --"}}]',
                   "models/b.sql": "FROM smelt.s"})
    assert "2 not checked" in project.run("validate").output
    assert not leak.exists()


def test_types_pass_down_a_long_chain(project):
    sections = "".join(f"--- name: m{n} ---\n---\nFROM smelt.m{n + 1}\n" for n in range(500))
    project.write({"models/chain.sql": sections, "models/m500.sql": "SELECT 1.5 AS x"})
    assert project.run("table", "m0", "--format", "json").json() == [
        {"name": "x", "type": "DECIMAL(2,1)"}]


def test_the_binder_cannot_fill_the_memory(project):
    project.write({"models/m.sql": "FROM range(length(repeat(repeat('x', 1000000), 4000)))"})
    with project.start("validate") as process:
        assert b"ran past the limit" in process.stderr.read()
        assert os.wait4(process.pid, 0)[2].ru_maxrss < 2 << 20  # KiB


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_far_down_a_file(project, line_end):
    """Between them, the paddings put each byte of a line's end on the edge of an indexed block."""
    project.write({f"models/m{pad}.sql": (" " * pad + line_end * 9000 + "FROM smelt.nope").encode()
                   for pad in range(2)})
    output = project.run("validate", code=2).output
    assert "m0.sql:9001:6" in output and "m1.sql:9001:6" in output
