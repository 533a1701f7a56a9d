"""What only DuckDB does: its file lock, and the settings of large loads."""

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


def test_long_text_loads_in_order_and_leaves_no_codec_behind(project):
    rng = random.Random(1)
    texts = [f"t{rng.getrandbits(220):x}" if row % 97 else "" for row in range(130_000)]
    project.write({
        "seeds/a.csv": "id,body\n" + "".join(f"{row},{text}\n" for row, text in enumerate(texts)),
        "models/m.sql": "---\nmaterialization: table\n---\n"
                        "SELECT current_setting('force_compression') FROM smelt.a LIMIT 1",
    }).run("build")
    assert project.rows("FROM m") == [["auto"]]
    assert ["ZSTD"] in project.rows("SELECT compression FROM pragma_storage_info(a)")
    whole = "SELECT string_agg(coalesce(body, ''), ',' ORDER BY rowid) FROM a"
    assert project.rows(whole) == [[",".join(texts)]]
    project.execute(f"ATTACH '{project.root}/copy.duckdb'; COPY FROM DATABASE dev TO copy;"
                    "ALTER TABLE a ALTER body TYPE INTEGER USING length(body)")


def test_less_than_a_row_group_loads_in_order(project):
    numbers = [str(number) for number in random.Random(1).sample(range(10**6), 20_000)]
    project.write({"seeds/a.csv": '"it\'s ""n""",gap\n' + ",\n".join(numbers) + ",\n"}).run("seed")
    assert project.columns("a") == {'it\'s "n"': "INTEGER", "gap": "VARCHAR"}
    assert project.rows("FROM a") == [[number, None] for number in numbers]
