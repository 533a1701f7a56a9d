"""A write that stops partway through a block of DuckDB's catalog."""

import itertools
import shutil
import signal

import pytest

from faults.workloads import DUCKDB_HEADER_BYTES, STRUCK, injecting
from support import duckdb

TABLES = 40  # enough for several blocks, some of which DuckDB reads only when it needs them
EVERY_CELL = " UNION ALL ".join(f"SELECT sum(#1 + #8) FROM t{n}" for n in range(TABLES))


def mark_of(project):
    return project.database.with_suffix(".duckdb.writing")


def fill(project):
    columns = ", ".join(f"range AS c{n}" for n in range(8))
    for part in range(2):
        project.execute("; ".join(f"CREATE TABLE t{n} AS SELECT {columns} FROM range(100)"
                                  for n in range(part, TABLES, 2)))


def is_readable(database, tmp_path):
    """By DuckDB alone. Opening changes a database, so this opens a copy."""
    shutil.rmtree(tmp_path / "copy", ignore_errors=True)
    folder = shutil.copytree(database.parent, tmp_path / "copy")
    try:
        with duckdb.connect(folder / database.name) as connection:
            return connection.rows(EVERY_CELL) == [["9900"]] * TABLES
    except duckdb.DuckDBError:
        return False


@pytest.mark.parametrize("kind, command", [("kill", ["query", "SELECT 1"]), ("full", ["seed"])])
def test_the_next_command_mends_the_file(project, tmp_path, kind, command):
    fill(project)
    torn = 0
    for number in itertools.count(1):
        project.write({"seeds/s.csv": f"n\n{number}\n"})
        outcome = project.run("seed", env=injecting(kind, number),
                              code=(0, 1, 2, -signal.SIGKILL))
        if STRUCK not in outcome.stderr:
            break
        assert "transactionContext" not in outcome.stderr
        torn += not is_readable(project.database, tmp_path)
        project.run(*command)
        assert is_readable(project.database, tmp_path) and not mark_of(project).exists()
        project.run("seed")
    assert torn and not mark_of(project).exists()


def test_damage_that_no_killed_run_explains_is_left_for_duckdb_to_report(project):
    project.write({"seeds/s.csv": "n\n1\n"}).run("seed")
    damaged = bytearray(project.database.read_bytes())
    damaged[DUCKDB_HEADER_BYTES + 100] ^= 1
    project.database.write_bytes(damaged)
    for _ in range(2):
        assert "checksum" in project.run("seed", code=(1, 2)).stderr
    assert project.database.read_bytes() == damaged
