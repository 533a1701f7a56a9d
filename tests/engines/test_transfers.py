"""Pipelines across engines: the model `near` reads what is on the target `far`."""

import itertools

import pytest
import yaml

from support.project import SMELT_FILES

ENGINES = ["duckdb", "postgres", "spark"]
VALUES = """\
id,flag,day,seen,big,price,wide,ratio,text
1,true,1000-01-01,1000-01-01 00:00:00.000001,-9223372036854775808,-0.01,12345678901234567890123456789.123456789,1.7976931348623157e308,"it's ""${x}"" C:\\new 🙂"
2,false,9999-12-31,9999-12-31 23:59:59.999999,9223372036854775807,9.99,-0.000000001,5e-324,"two
lines"
3,,,,,,,,
"""  # noqa: E501


def model(sql, target="dev", materialization="table"):
    return f"---\nmaterialization: {materialization}\ntarget: {target}\n---\n{sql}"


def pair(*engines):
    marks = [] if set(engines) == {"duckdb"} else [pytest.mark.engines]
    return pytest.param(engines, id="-to-".join(engines), marks=marks)


@pytest.fixture
def pipeline(request, project_on, tmp_path):
    """The project, and in its `far` the same as seen from the other engine."""
    far_engine, near_engine = getattr(request, "param", ("duckdb", "duckdb"))
    far = project_on(far_engine, tmp_path / "far")
    near = project_on(near_engine, tmp_path / "[n]=1")  # DuckDB would see a pattern and a partition
    targets = {name: yaml.safe_load(side.base_files(is_dbt=False)["smelt.yml"])["targets"]["dev"]
               for name, side in (("far", far), ("dev", near))}
    if far_engine == "duckdb":
        targets["far"]["database"] = str(far.database)
    near.far = far
    settings = yaml.safe_load(SMELT_FILES["smelt.yml"]) | {"targets": targets}
    return near.write({"smelt.yml": yaml.dump(settings)})


@pytest.mark.parametrize("pipeline", itertools.starmap(pair, itertools.permutations(ENGINES, 2)),
                         indirect=True)
def test_values_and_types_go_there_and_back(pipeline):
    pipeline.write({
        "seeds/original.csv": VALUES,
        "models/there.sql": model("SELECT * FROM smelt.original", "far"),
        "models/back.sql": model("SELECT * FROM smelt.there"),
    }).run("build")
    for side, table in ((pipeline.far, "there"), (pipeline, "back")):
        assert side.columns(table) == pipeline.columns("original")
    rows = pipeline.rows("SELECT * FROM back ORDER BY id")
    assert len(rows) == 3 and rows == pipeline.rows("SELECT * FROM original ORDER BY id")


@pytest.mark.parametrize("pipeline", [pair("duckdb", "duckdb"), pair("spark", "duckdb"),
                                      pair("duckdb", "postgres")], indirect=True)
def test_a_copy_is_reused_only_of_a_table_that_was_not_rebuilt(pipeline):
    def set_source(n):
        pipeline.far.execute("CREATE SCHEMA IF NOT EXISTS main")
        pipeline.far.execute(f"CREATE OR REPLACE VIEW main.raw AS SELECT {n} AS n")

    def near_after(*arguments):
        pipeline.run("run", *arguments)
        return pipeline.rows("SELECT * FROM near")[0]

    pipeline.write({
        "models/raw.yml": "target: far\ncolumns: [{name: n, type: INTEGER}]",
        "models/t.sql": model("SELECT n FROM smelt.raw", "far"),
        "models/v.sql": model("SELECT n FROM smelt.raw", "far", "view"),
        "models/near.sql": model("SELECT raw.n AS r, v.n AS v, t.n AS t "
                                 "FROM smelt.raw, smelt.v, smelt.t", materialization="view"),
    })
    set_source(1)
    assert near_after() == ["1", "1", "1"]
    set_source(2)
    assert "copied raw, v" in (output := pipeline.run("run", "-s", "near").output)
    assert "v, t" not in output and pipeline.rows("SELECT * FROM near") == [["2", "2", "1"]]
    pipeline.run("run", "-s", "t")
    assert near_after("-s", "near") == ["2", "2", "2"]
    pipeline.write({"target": None})
    assert near_after("-s", "near") == ["2", "2", "2"]


@pytest.mark.parametrize("pipeline", [pair("spark", "duckdb")], indirect=True)
def test_spark_lands_as_parquet(pipeline):
    pipeline.write({
        "models/t.sql": model("SELECT id, 1Y AS tiny, 0.1F AS single, X'00FF' AS bytes, "
                              "CAST(0 AS TIMESTAMP) AS zoned FROM range(25000)", "far"),
        "models/near.sql": model("SELECT * FROM smelt.t"),
    }).run("run")
    [file] = pipeline.root.glob("target/exchange/*")
    assert file.suffix == ".parquet" and file.read_bytes()[:4] == b"PAR1"
    assert list(pipeline.columns("near").values()) == [
        "BIGINT", "SMALLINT", "FLOAT", "BLOB", "TIMESTAMP WITH TIME ZONE"]
    assert pipeline.rows("SELECT count(DISTINCT id), tiny, single, hex(bytes), epoch(zoned) "
                         "FROM near GROUP BY ALL") == [["25000", "1", "0.1", "00FF", "0.0"]]


@pytest.mark.parametrize("pipeline, refusals", [
    (("duckdb", "duckdb"), {"[1] AS x": "INTEGER[]", "'infinity'::DATE AS x": "infinite",
                            "now()::TIMESTAMP::TIMESTAMP_NS AS x": "TIMESTAMP_NS"}),
    pytest.param(("spark", "duckdb"), {"array(1) AS x": "array<int>",
                                       "string(X'FF') AS x": "not UTF-8"},
                 marks=pytest.mark.engines),
    pytest.param(("postgres", "duckdb"), {'1 AS "x", 2 AS "X"': "two columns"},
                 marks=pytest.mark.engines),
], indirect=["pipeline"])
def test_what_would_be_lost_is_refused(pipeline, refusals):
    pipeline.write({"models/t.sql": model("SELECT 1 AS x", "far"),
                    "models/near.sql": model("SELECT * FROM smelt.t", materialization="view")})
    pipeline.run("run")
    for columns, fault in refusals.items():
        pipeline.write({"models/t.sql": model(f"SELECT {columns}", "far")})
        output = pipeline.run("run", code=1).output
        assert 'cannot copy "t" from target "far" to "dev"' in output and fault in output
        assert "models/near.sql:5:15" in output
        assert pipeline.rows("SELECT * FROM near") == [["1"]]


def test_ephemeral_models_tests_and_queries_reach_across(pipeline):
    related = "columns: [{name: n, tests: [{relationships: {to: t, field: n}}]}]\n---\nSELECT"
    pipeline.write({
        "models/t.sql": model("SELECT 1 AS n", "far"),
        "models/step.sql": model("SELECT n FROM smelt.t", materialization="ephemeral"),
        "models/near.sql": model("SELECT n FROM smelt.step").replace("---\nSELECT", related),
    })
    assert "has not been built" in pipeline.run("run", "-s", "near", code=1).output
    pipeline.run("build")
    pipeline.write({"models/t.sql": model("SELECT 2 AS n", "far")}).run("run", "-s", "t")
    assert "relationships" in pipeline.run("test", code=1).output
    pipeline.write({"models/t.sql": model("SELECT 3 AS n", "far")}).run("run", "-s", "t")
    assert pipeline.run("query", "--format=csv", "FROM smelt.step").stdout == "n\n3\n"


def test_a_hook_does_not_read_a_stale_copy(pipeline):
    pipeline.write({
        "models/t.sql": model("SELECT 1 AS n", "far"),
        "smelt.yml": pipeline.read("smelt.yml") + "on_run_end: FROM smelt.t\n",
    })
    assert 'a hook on target "dev" cannot read "t"' in pipeline.run("run", code=1).output


def test_new_partitions_and_reloaded_seeds_are_copied_again(pipeline):
    daily = "incremental: {enabled: true, partition_column: day, granularity: day}\n---\nSELECT"
    pipeline.far.execute("CREATE TABLE raw AS SELECT DATE '2025-01-01' AS day")
    pipeline.write({
        "seeds/s.csv": "n\n1\n",
        "models/raw.yml": "target: far\ncolumns: [{name: day, type: DATE}]",
        "models/t.sql": model("SELECT day FROM smelt.raw", "far").replace("---\nSELECT", daily),
        "models/near.sql": model("SELECT count(*) FROM smelt.t"),
        "models/there.sql": model("SELECT n FROM smelt.s", "far"),
    }).run("build")
    assert "out of date" not in pipeline.run("run").output
    pipeline.far.execute("INSERT INTO raw VALUES ('2025-01-02')")
    pipeline.write({"seeds/s.csv": "n\n2\n"}).run("build")
    assert pipeline.rows("FROM near") == pipeline.far.rows("FROM there") == [["2"]]
