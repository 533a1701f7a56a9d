"""Each kind of node, many at once, and a seed that is read in many pieces."""

import signal

import pytest

from engines.targets import on
from faults.workloads import TABLE, WORKLOADS, Trial
from support.project import Project

ENGINES = [on("duckdb"), on("postgres")]


@pytest.mark.parametrize("name", WORKLOADS)
@pytest.mark.parametrize("engine", ENGINES)
def test_rebuilding(engine, name, project_on, tmp_path):
    trial = Trial(project_on, tmp_path, engine, name)
    trial.advance()
    trial.project.run(*trial.workload.command, "--threads", 8)
    assert trial.is_new(trial.look())


@pytest.mark.parametrize("example", ["timeseries", "dbt_shop"])
def test_example(example, tmp_path):
    project = Project.from_example(example, tmp_path)
    for command in ["build", "--threads", 8], ["validate"], ["docs", "generate"]:
        project.run(*command)


@pytest.mark.parametrize("engine", ENGINES)
def test_large_seeds(engine, project_on, tmp_path):
    project, count = project_on(engine, tmp_path), 250_000
    text = "id,note\n" + "".join(f'{n},"line\n{n}, of a note"\n' for n in range(count))
    project.write(project.base_files(is_dbt=False) | {"seeds/a.csv": text, "seeds/b.csv": text})
    project.run("seed", "--threads", 4)
    assert project.rows("SELECT count(*) FROM a JOIN b USING (id, note)") == [[str(count)]]


def test_many_templates_that_share_macros_and_secrets(dbt_project):
    dbt_project.write({"macros/m.sql": "{% macro m(n) %}{{ env_var('A_TOKEN') | length + n }}"
                                       "{{ log(n, true) }}{% endmacro %}"})
    dbt_project.write({f"models/m{n}.sql": f"SELECT {{{{ m({n}) }}}} AS x, {{{{ graph | length }}}}"
                       + (f" FROM {{{{ ref('m{n // 2}') }}}}" if n else "") for n in range(150)})
    dbt_project.run("compile", "--threads", 8, env={"A_TOKEN": "abcdefgh"})
    assert "SELECT 157" in dbt_project.read("target/compiled/shop/models/m149.sql")


def test_an_interrupt(project):
    endless = TABLE + "SELECT sum(range) FROM range(1_000_000_000_000), smelt.first"
    project.write({f"models/m{n}.sql": endless for n in range(4)})
    project.write({"models/first.sql": "SELECT 1"})
    with project.start("run", "--threads", 4) as process:
        assert b"first" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 130, errors.decode()
