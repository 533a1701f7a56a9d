"""What only DuckDB does: its file lock, its log and its order of rows."""

import random

from support import duckdb


def test_a_held_file_is_named_with_its_holder(project):
    project.write({"seeds/a.csv": "x\n1\n"})
    with duckdb.connect(project.database):
        outcome = project.run("seed", code=2)
    assert "is in use by" in outcome.stderr and "PID" in outcome.stderr
    project.run("seed")


def test_a_write_that_is_still_in_the_log_voids_the_proof(project):
    project.write({"seeds/a.csv": "x\n1\n"}).run("seed")
    project.execute("PRAGMA disable_checkpoint_on_shutdown; DELETE FROM a")
    assert project.database.with_suffix(".duckdb.wal").exists()
    project.run("seed")
    assert project.rows("FROM a") == [["1"]]


def test_less_than_a_row_group_loads_in_order(project):
    numbers = [str(number) for number in random.Random(1).sample(range(10**6), 20_000)]
    project.write({"seeds/a.csv": '"it\'s ""n""",gap\n' + ",\n".join(numbers) + ",\n"}).run("seed")
    assert project.columns("a") == {'it\'s "n"': "INTEGER", "gap": "VARCHAR"}
    assert project.rows("FROM a") == [[number, None] for number in numbers]
