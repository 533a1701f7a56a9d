"""What only Spark needs: its connection, its pieces, and swaps without transactions."""

import contextlib
import itertools
import random
import signal
import ssl
import subprocess
import threading
from pathlib import Path

import pytest

from engines.on_spark import TOKEN
from engines.relay import relay_to
from engines.waiting import wait_for
from support import cases
from support.project import Project

pytestmark = pytest.mark.engines

TABLE = "---\nmaterialization: table\n---\n"
DAILY = """---
materialization: table
incremental: {enabled: true, partition_column: day, granularity: day}
---
SELECT n, day FROM smelt.days"""
DAYS = "SELECT day, n FROM daily ORDER BY day"


@pytest.fixture
def spark(project_on, tmp_path):
    project = project_on("spark", tmp_path)
    return project.write(project.base_files(is_dbt=False))


def point_at(project, port=None, **options):
    project.write(project.base_files(is_dbt=False, **project.target(port, **options)))


def test_token(spark):
    point_at(spark, parameters="token=not-the-token")
    output = spark.run("query", "SELECT 1", code=1).output
    assert "refused the token" in output and "not-the-token" not in output
    point_at(spark, parameters="")
    assert "refused the token" in spark.run("query", "SELECT 1", code=1).output
    spark.run("query", "SELECT 1", env={"SPARK_CONNECT_AUTHENTICATE_TOKEN": TOKEN})


def test_tls(spark, tmp_path):
    pem = tmp_path / "server.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem],
                   check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    tls.set_alpn_protocols(["h2"])
    spark.write({"seeds/t.csv": "text\n" + ("x" * 999 + "\n") * 5000})
    trusting = {"GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": str(pem)}
    with relay_to(spark.server.port, tls) as port:
        point_at(spark, port, parameters=f"use_ssl=true;token={TOKEN}")
        assert "certificate" in spark.run("seed", code=(1, 2)).output
        spark.run("seed", env=trusting)
        # This is stopped and started again, over the one connection.
        shown = spark.run("query", "--format=csv", "SELECT array(text) FROM smelt.t", env=trusting)
    assert shown.stdout.count("x" * 999) == 5000


def test_a_result_that_breaks_off_is_an_error(spark):
    with relay_to(spark.server.port, carry=lambda data: b"29999!" not in data) as port:
        point_at(spark, port)
        outcome = spark.run("query", "SELECT id || '!' FROM range(30000)", code=1)
    assert "lost the connection to Spark" in outcome.stderr


def test_a_seed_of_several_pieces(spark):
    rows = "".join(f"{i},{i:06}{'x' * 10000}\n" for i in range(3500))
    spark.write({"seeds/t.csv": "id,text\n" + rows}).run("seed")
    assert spark.rows("SELECT count(DISTINCT id), count(*), count(DISTINCT _metadata.file_name) "
                      "FROM t WHERE text = lpad(id, 6, 0) || repeat('x', 10000)") == [
        ["3500", "3500", "3"]]


def test_failing_at_each_request_loses_nothing(spark):
    """Without TLS each request has a connection of its own."""
    spark.write({"seeds/t.csv": "n\n0\n"}).run("seed")
    for n in itertools.count(1):
        spark.write({"seeds/t.csv": f"n\n{n}\n"})
        with relay_to(spark.server.port, admit=lambda number: number < n) as port:
            point_at(spark, port)
            outcome = spark.run("seed", code=None)
        assert spark.rows("SELECT n FROM t") == [[str(0 if outcome.code else n)]]
        if outcome.code == 0:
            break
        assert "Spark at 127.0.0.1" in outcome.output and TOKEN not in outcome.output
    assert n > 5 and spark.names() == ["t"]


def set_days(project, *counts):
    rows = ", ".join(f"(DATE'2025-01-0{day}', {n})" for day, n in enumerate(counts, 1) if n)
    project.execute("CREATE SCHEMA IF NOT EXISTS main; CREATE OR REPLACE VIEW main.days AS "
                    f"SELECT * FROM VALUES {rows} AS days(day, n)")


def daily(project):
    return [(int(day[-1]), int(n)) for day, n in project.rows(DAYS)]


@pytest.fixture
def partitioned(spark):
    set_days(spark, 1, 1, 1)
    spark.write({"models/days.yml": "columns: [{name: day, type: DATE}, {name: n, type: INT}]",
                 "models/daily.sql": DAILY}).run("run")
    return spark


def test_only_the_partitions_in_range_are_written(partitioned):
    files = "SELECT _metadata.file_path FROM daily WHERE day = '2025-01-01'"
    before = partitioned.rows(files)
    set_days(partitioned, 2, None, 2, 2)
    hook = "pre_hook: SET spark.sql.sources.partitionOverwriteMode = static"
    partitioned.write({"models/daily.sql": DAILY.replace("---\nSELECT", f"{hook}\n---\nSELECT")})
    partitioned.write({"models/total.sql": TABLE + "SELECT sum(n) AS n FROM smelt.daily"})
    partitioned.run("run", "--start", "2025-01-02", "--end", "2025-01-05")
    assert partitioned.rows("SELECT n FROM total") == [["5"]]
    assert daily(partitioned) == [(1, 1), (3, 2), (4, 2)]
    assert partitioned.rows(files) == before
    set_days(partitioned, 3)
    partitioned.run("run", "--start", "2025-01-03", "--end", "2025-01-04")
    assert daily(partitioned) == [(1, 1), (4, 2)]
    partitioned.run("run", "--full-refresh")
    assert daily(partitioned) == [(1, 3)] and partitioned.names() == ["daily", "days", "total"]


def test_a_table_that_is_not_partitioned_keeps_its_other_rows_and_its_order(spark):
    set_days(spark, 1, 1)
    spark.write({"models/days.yml": "columns: [{name: day, type: DATE}, {name: n, type: INT}]",
                 "models/daily.sql": DAILY.replace("n, day", "day, n")})
    assert "a DATE and the last column" in spark.run("run").output
    set_days(spark, 2)
    spark.write({"models/total.sql": TABLE + "SELECT sum(n) AS n FROM smelt.daily"})
    spark.run("run", "--start", "2025-01-02")
    assert daily(spark) == [(1, 1)] and spark.rows("SELECT n FROM total") == [["1"]]
    assert list(spark.columns("daily")) == ["day", "n"]


SWAP = ["CREATE TABLE smelt__new_1 LIKE daily",
        "ALTER TABLE smelt__new_1 SET TBLPROPERTIES (smelt.moving = true, smelt.state = '1:7b7d')",
        "INSERT INTO smelt__new_1 VALUES (9, DATE'2025-01-01')",
        "ALTER TABLE daily RENAME TO smelt__old_daily",
        "ALTER TABLE smelt__new_1 RENAME TO daily"]


@pytest.mark.parametrize("steps, rows", [(4, [(1, 1), (2, 1), (3, 1)]), (5, [(1, 9)])])
def test_the_next_run_mends_a_swap_that_the_server_dropped(partitioned, steps, rows):
    partitioned.execute(";".join(SWAP[:steps]))
    partitioned.write({"models/other.sql": "SELECT 1 AS x"}).run("run", "-s", "other")
    assert daily(partitioned) == rows and partitioned.names() == ["daily", "days", "other"]


def is_whole(project, wholes):
    """The server may still be in the middle of what a dead client asked for."""
    with contextlib.suppress(AssertionError):
        return daily(project) in wholes


@pytest.mark.parametrize("flags", [["--full-refresh"], ["--start", "2025-01-01"]], ids=" ".join)
def test_a_killed_run_loses_nothing(partitioned, flags):
    """The signal comes during each request in turn."""
    chance, wholes = random.Random(3), [daily(partitioned)]
    for n in itertools.count(3):
        set_days(partitioned, n, n if n % 2 else None)
        wholes.append([(1, n), (2, n)] if n % 2 else [(1, n)])
        how = chance.choice([signal.SIGKILL, signal.SIGINT])
        killer = threading.Timer(chance.uniform(0, 0.03), lambda: process.send_signal(how))
        with relay_to(partitioned.server.port,
                      admit=lambda number: number != n or not killer.start()) as port:
            point_at(partitioned, port)
            with partitioned.start("run", *flags) as process:
                process.communicate(timeout=300)
            killer.cancel()
        wait_for(lambda: is_whole(partitioned, wholes))
        if process.returncode == 0:
            break
    assert n > 8 and daily(partitioned) == wholes[-1]
    assert partitioned.names() == ["daily", "days"]


def test_ctrl_c_stops_the_server_and_a_second_writer_is_refused(spark):
    spark.write({"models/t.sql": TABLE + "SELECT 1 AS n"}).run("run")
    spark.write({"models/t.sql": TABLE + "SELECT reflect('java.lang.Thread', 'sleep', "
                                         "id + 3600000) AS n FROM range(1)"})
    folder = Path(dict(spark.rows("DESCRIBE SCHEMA main"))["Location"].removeprefix("file:"))
    with spark.start("run") as process:
        try:
            wait_for(lambda: any(folder.glob("smelt__new_*/_temporary")))
            assert "another smelt is writing" in spark.run("run", code=(1, 2)).output
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) == 130
    # The server has one core, so this waits for as long as the sleeper has it.
    assert spark.rows("SELECT n FROM t") == [["1"]] and spark.names() == ["t"]


@pytest.mark.parametrize("case", cases.load(Path(__file__).with_name("spark.yml")))
def test_case(spark, case):
    cases.play(spark, case, spark.base_files(is_dbt=False))


def test_the_multi_engine_example(spark, tmp_path):
    spark.execute("DROP SCHEMA IF EXISTS bike_share CASCADE")
    example = Project.from_example("multi_engine", tmp_path)
    example.run("build", env={"SPARK_CONNECT_URL": spark.target()["connect_url"]})
    hillside = [3 + ride % 41 for ride in range(4, 280000, 5)]
    cents = sum(75 + 5 * minutes for minutes in hillside)
    mart = example.rows("SELECT rides, revenue FROM marts_districts WHERE district = 'Hillside'")
    assert mart == [[str(len(hillside)), f"{cents // 100}.{cents % 100:02}"]]
    assert example.rows("SELECT count(*) FROM marts_best_days") == [["5"]]
