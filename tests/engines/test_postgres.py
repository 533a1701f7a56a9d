"""What PostgreSQL guarantees beyond the shared suite. The simpler scenarios are in cases/."""

import random
import signal
import socket
from decimal import Decimal
from urllib.parse import quote

import pytest

from engines.waiting import wait_for
from support.project import DATABASE

pytestmark = pytest.mark.engines

TABLE = "---\nmaterialization: table\n---\n"
# A relation t with 1 in its first column: as it is first, with other rows, with other columns.
VERSIONS = {
    "seed": ("seeds/t.csv", "id,name\n1,a\n", "id,name\n2,b\n", "id,more,name\n3000000000,0,c\n"),
    "table": ("models/t.sql", TABLE + "SELECT 1 AS id, 'a' AS name",
              TABLE + "SELECT 2 AS id, 'b' AS name", TABLE + "SELECT 3.5 AS id, 0, 'c' AS name"),
}
VIEW = ("models/t.sql", *(text.removeprefix(TABLE) for text in VERSIONS["table"][1:]))

ON_ANY_RELATION = """
    GRANT SELECT ON t TO analyst WITH GRANT OPTION; GRANT UPDATE (name) ON t TO PUBLIC;
    COMMENT ON COLUMN t.name IS 'it''s a name'; ALTER TABLE t ALTER name SET DEFAULT 'x';
    CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
    CREATE TRIGGER watch AFTER UPDATE ON t EXECUTE FUNCTION pass();
    CREATE RULE guard AS ON DELETE TO t DO INSTEAD NOTHING;
    CREATE SCHEMA "Other"; GRANT ALL ON SCHEMA main, "Other" TO steward;
    CREATE VIEW "Other"."In ner" WITH (security_barrier) AS SELECT name FROM t;
    COMMENT ON VIEW "Other"."In ner" IS 'inner'; GRANT SELECT ON "Other"."In ner" TO analyst;
    CREATE VIEW top AS SELECT name FROM "Other"."In ner" JOIN t USING (name);
    CREATE MATERIALIZED VIEW stored AS TABLE top; CREATE INDEX ON stored (name);
    ALTER TABLE "Other"."In ner" OWNER TO steward; ALTER TABLE t OWNER TO steward;
    ALTER DEFAULT PRIVILEGES GRANT INSERT ON TABLES TO analyst;
"""
ON_A_TABLE = """
    COMMENT ON TABLE t IS 'a table'; ALTER TABLE t SET (fillfactor = 70), ADD PRIMARY KEY (id),
        ADD CONSTRAINT short CHECK (length(name) < 9), ALTER name SET NOT NULL,
        ALTER name SET STATISTICS 7, DISABLE TRIGGER watch, CLUSTER ON t_pkey,
        REPLICA IDENTITY USING INDEX t_pkey, ENABLE ROW LEVEL SECURITY;
    CREATE INDEX partial ON t (lower(name)) WHERE name <> ''; COMMENT ON INDEX partial IS 'some';
    COMMENT ON CONSTRAINT short ON t IS 'short'; CREATE STATISTICS pairs ON id, name FROM t;
    CREATE POLICY own ON t AS RESTRICTIVE FOR UPDATE TO analyst USING (name = current_user)
        WITH CHECK (name <> 'z');
"""
ON_A_VIEW = "COMMENT ON VIEW t IS 'a view'; ALTER VIEW t SET (security_barrier)"


@pytest.fixture
def pg(project_on, tmp_path):
    project = project_on("postgres", tmp_path)
    return project.write(project.base_files(is_dbt=False))


SLEEPERS = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


@pytest.fixture
def slow_run(pg):
    """A run that is in the middle of replacing t, which holds 1."""
    pg.write({"models/t.sql": TABLE + "SELECT 1 AS id"}).run("run")
    pg.write({"models/t.sql": TABLE + "SELECT 2 AS id FROM pg_sleep(600)"})
    with pg.start("run") as process:
        try:
            wait_for(lambda: pg.rows(SLEEPERS))
            pg.write({"models/t.sql": TABLE + "SELECT 3 AS id"})
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("versions, attached", [
    (VERSIONS["seed"], ON_A_TABLE), (VERSIONS["table"], ON_A_TABLE), (VIEW, ON_A_VIEW),
], ids=["seed", "table", "view"])
def test_all_that_hangs_on_a_relation_survives(pg, versions, attached):
    path, first, same_columns, other_columns = versions
    pg.write({path: first}).run("build")
    pg.execute(ON_ANY_RELATION + attached)
    before = pg.dump()
    for text, name in (same_columns, "b"), (other_columns, "c"):
        pg.write({path: text}).run("build")
        assert pg.rows("TABLE top") == [[name]]
        pg.write({path: first}).run("build")
        assert pg.dump() == before
    assert pg.rows("TABLE stored") == [["a"]]


@pytest.mark.parametrize("kind", VERSIONS)
def test_an_older_snapshot_never_finds_the_table_empty(pg, kind):
    path, first, *later = VERSIONS[kind]
    pg.write({path: first}).run("build")
    for text in later:
        with pg.connect() as reader:
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
            pg.write({path: text}).run("build")
            assert reader.execute("SELECT count(*) FROM t") == [["1"]]


def test_a_reader_sees_whole_tables_while_runs_are_killed(pg):
    rng, size = random.Random(1), 20000
    pg.write({"models/m.sql": TABLE + "SELECT * FROM smelt.t",
              "models/v.sql": "SELECT version FROM smelt.m"})

    def write(version):
        header = f"version,c{version // 2}\n"  # the columns change every other time
        return pg.write({"seeds/t.csv": header + f"{version},x\n" * size})

    write(0).run("build")
    with pg.connect() as reader:
        for version in range(1, 25):
            with write(version).start("build") as process:
                for _ in range(rng.randrange(40)):
                    seen = reader.execute(f"SELECT count(*) FROM {rng.choice('tmv')} "
                                          f"GROUP BY version")
                    assert seen == [[str(size)]]
                process.send_signal(rng.choice([signal.SIGINT, signal.SIGKILL]))
    pg.run("build")
    assert pg.rows("SELECT DISTINCT version FROM v") == [["24"]]


def test_views_over_many_seeds_that_all_change(pg):
    names = [f"s{n}" for n in range(8)]
    pg.write({f"seeds/{name}.csv": "id\n1\n" for name in names}).run("seed")
    pg.execute("CREATE VIEW v AS " + " UNION ALL ".join(f"SELECT id FROM {n}" for n in names))
    for round in range(2, 8):
        files = {f"seeds/{name}.csv": f"id,c{round // (1 + n % 2)}\n{round},0\n"
                 for n, name in enumerate(names)}
        pg.write(files).run("seed", "--threads", "8")
        assert pg.rows("SELECT sum(id) FROM v") == [[str(8 * round)]]


def test_a_second_writer_is_refused_but_not_a_reader(pg, slow_run, tmp_path):
    elsewhere = type(pg)(tmp_path / "elsewhere", pg.admin)
    elsewhere.write(pg.base_files(is_dbt=False) | {"models/u.sql": "SELECT 1"})
    assert "another smelt run is writing" in elsewhere.run("run", code=(1, 2)).stderr
    assert elsewhere.run("query", "TABLE main.t", "--format", "json").json() == [{"id": 1}]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_stops_the_server_and_changes_nothing(pg, slow_run, how):
    slow_run.send_signal(how)
    assert slow_run.wait(60) != 0
    wait_for(lambda: not pg.rows(SLEEPERS))
    assert pg.rows("TABLE t") == [["1"]]
    pg.run("run")
    assert pg.rows("TABLE t") == [["3"]]


def test_a_lost_connection(pg, slow_run):
    pg.rows(f"SELECT pg_terminate_backend(pid) FROM ({SLEEPERS}) AS sleepers")
    _, errors = slow_run.communicate(timeout=60)
    assert slow_run.returncode == 1 and b'lost the connection to target "dev"' in errors
    assert pg.rows("TABLE t") == [["1"]]


def end_connections(pg, condition):
    pg.rows("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
            f"WHERE application_name = 'smelt' AND {condition}")


def test_a_run_whose_idle_connection_is_cut_still_keeps_others_out(pg, slow_run):
    end_connections(pg, "state = 'idle'")
    assert "another smelt run is writing" in pg.run("run", code=(1, 2)).stderr


def test_a_run_that_loses_every_connection_writes_no_more(pg):
    pg.write({"models/a.sql": TABLE + "SELECT 1 AS id FROM pg_sleep(600)",
              "models/b.sql": "SELECT 1 AS id"})
    with pg.start("run", "--threads", "1") as process:
        wait_for(lambda: pg.rows(SLEEPERS))
        end_connections(pg, "state = 'idle'")
        end_connections(pg, "state = 'active'")
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 1 and b'lost the lock on target "dev"' in errors
    assert pg.rows("SELECT to_regclass('b')") == [[None]]


def url_target(pg, url):
    return pg.write({"models/t.sql": "SELECT 1 AS id", "smelt.yml": f"""
        name: shop
        paths: [models]
        targets: {{dev: {{type: postgres, url: "{url}", schema: main}}}}"""})


@pytest.mark.parametrize("password, says", [
    ("hunter2", "password authentication failed"), ("hun%zzter2", "is not valid"),
    ("hun@ter2", "is not valid"), ("hun/ter2", "is not valid")])
def test_a_bad_password_is_not_shown(pg, password, says):
    url_target(pg, f"postgresql://builder:{password}@127.0.0.1:{pg.admin['port']}/shop")
    output = pg.run("run", code=(1, 2)).output
    assert says in output and "hun" not in output and "ter2" not in output


def test_a_dbt_profile_may_spell_out_the_default_keepalive(pg):
    files = pg.base_files(True)
    profiles = files["profiles.yml"].replace("type:", "keepalives_idle: 0\n      type:")
    pg.write(files | {"profiles.yml": profiles, "models/t.sql": "SELECT 1 AS id"}).run("run")
    assert pg.rows("TABLE t") == [["1"]]


def test_a_url(pg):
    password = quote(pg.login["password"], safe="")
    url_target(pg, f"postgres://builder:{password}@127.0.0.1:{pg.admin['port']}/shop").run("run")
    assert pg.rows("TABLE t") == [["1"]]


@pytest.mark.parametrize("listens, says", [(False, "refused"), (True, "timeout expired")])
def test_an_unreachable_server(pg, listens, says):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        url_target(pg, f"postgres://127.0.0.1:{ours.getsockname()[1]}/shop?connect_timeout=2")
        errors = pg.run("run", code=(1, 2)).stderr
    assert 'cannot connect to target "dev"' in errors and says in errors


@pytest.mark.parametrize("edit", [
    "UPDATE t SET id = 9", "UPDATE t SET id = 9 WHERE id = 2", "DELETE FROM t WHERE id = 2",
    "DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (9)", "TRUNCATE t", "DROP TABLE t",
    "ALTER TABLE t RENAME id TO other", "ALTER TABLE t ALTER id TYPE int USING id + 1",
    "ALTER TABLE t DROP id, ADD id int DEFAULT 1"])
def test_a_load_is_skipped_only_while_the_table_is_untouched(pg, edit):
    file = "SELECT pg_relation_filenode('t')"
    pg.write({"seeds/t.csv": "id\n1\n2\n"}).run("seed")
    loaded = pg.rows(file)
    pg.run("seed")
    assert pg.rows(file) == loaded
    pg.execute(edit)
    pg.run("seed")
    assert pg.rows("SELECT id FROM t") == [["1"], ["2"]]


def test_long_names_do_not_collide(pg):
    stem = "é" * 32
    pg.write({f"seeds/{stem}{n}.csv": f"id\n{n}\n" for n in (1, 2)})
    pg.write({"models/m.sql": f'SELECT * FROM smelt."{stem}1" UNION SELECT * FROM smelt."{stem}2"'})
    pg.run("build")
    pg.run("build")
    assert pg.rows("TABLE m ORDER BY id") == [["1"], ["2"]]


@pytest.mark.parametrize("csv, code, says", [
    (f"{'é' * 32},b\n1,2\n", 0, "is cut to PostgreSQL's limit of 63 bytes"),
    (f"{'é' * 32}1,{'é' * 32}2\n1,2\n", 1, "are the same within PostgreSQL's limit of 63 bytes"),
    (",".join(f"c{n}" for n in range(1601)) + "\n", 1, "at most 1600 columns"),
    ("a,b\n1,x\n2,y\0z\n", 1, "NUL"),
], ids=["long name", "long names", "columns", "NUL"])
def test_limits(pg, csv, code, says):
    assert says in pg.write({"seeds/t.csv": csv}).run("seed", code=code).stderr


def test_decimals_of_every_scale_arrive_exactly(pg):
    rng = random.Random(7)
    types = [(rng.randint(max(scale, 1), 38), scale) for scale in range(39)]
    rows = [[f"{rng.choice('+-')}{rng.randrange(10 ** rng.randint(0, precision))}e-{scale}"
             for precision, scale in types] for _ in range(200)]
    lines = [[f"c{n}" for n in range(39)]] + [[f"{Decimal(c):f}" for c in row] for row in rows]
    pg.write({
        "seeds/t.csv": "".join(",".join(line) + "\n" for line in lines),
        "seeds/t.yml": "columns:\n" + "".join(
            f"- {{name: c{scale}, type: 'DECIMAL({precision},{scale})'}}\n"
            for precision, scale in types),
    }).run("seed")
    assert [list(map(Decimal, row)) for row in pg.rows("TABLE t")] == [
        list(map(Decimal, row)) for row in rows]


def to_duckdb(pg, select):
    settings = pg.base_files(is_dbt=False)["smelt.yml"].replace(
        "targets:\n", f"targets:\n  local: {{type: duckdb, database: {DATABASE}, schema: main}}\n")
    return pg.write({"smelt.yml": settings, "models/there.sql": select, "models/here.sql":
                     "---\nmaterialization: table\ntarget: local\n---\nSELECT * FROM smelt.there"})


def test_values_move_to_another_engine_exactly(pg):
    values = {
        "true": "true", "(-32768)::int2": "-32768", "2147483647": "2147483647",
        "-9223372036854775808": "-9223372036854775808", "0.1::real": "0.1",
        "-1e308::float8": "-1e+308", "-0.05::numeric(4,3)": "-0.050", "1 / 8.0": "0.125" + "0" * 17,
        "('9' || repeat('0', 37))::numeric": "9" + "0" * 37, "DATE '0001-01-01'": "0001-01-01",
        "TIMESTAMP '1969-12-31 23:59:59.5'": "1969-12-31 23:59:59.5", "'é'::char(2)": "é ",
        "TIMESTAMPTZ '2025-01-01 01:00+01'": "2025-01-01 00:00:00+00", "''": "",
        r"'\x00ff'::bytea": r"\x00\xFF", "'[1]'::jsonb": "[1]"}
    columns = ", ".join(f"CASE WHEN n > 1 THEN {sql} END AS c{i}" for i, sql in enumerate(values))
    to_duckdb(pg, f"SELECT {columns} FROM generate_series(1, 70000) AS n").run("run")
    assert super(type(pg), pg).rows("SELECT *, count(*) FROM here GROUP BY ALL ORDER BY ALL") == [
        [*values.values(), "69999"], [None] * len(values) + ["1"]]


@pytest.mark.parametrize("value", [
    "'NaN'::numeric(4,1)", "'infinity'::date", "'-infinity'::timestamp", "1e38", "1e-39",
    "ARRAY[1]", "INTERVAL '1 day'"])
def test_a_value_that_cannot_move_is_refused(pg, value):
    errors = to_duckdb(pg, f"SELECT {value} AS odd").run("run", code=1).stderr
    assert 'column "odd"' in errors and "cannot move to another engine" in errors


def test_a_database_that_publishes_every_table(pg):
    pg.rows("CREATE PUBLICATION everything FOR ALL TABLES")
    for n in 1, 2:
        pg.write({"models/t.sql": f"{TABLE}SELECT {n} AS id"}).run("run")
    assert pg.rows("TABLE t") == [["2"]]
