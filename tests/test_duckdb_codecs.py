"""How the text of a large seed is stored on DuckDB, in files of each storage format."""

import random

import pytest

from support import duckdb

ROWS = 130_000  # more than a row group
MAKERS = {
    "few": lambda rng: rng.choice(["north", "south", "east", ""]),
    "unique": lambda rng: f"user.{rng.getrandbits(100)}@example.com",
    "long": lambda rng: f"t{rng.getrandbits(600):x}",
}
CODECS = ("SELECT string_agg(DISTINCT compression) FROM pragma_storage_info(a) WHERE row_group_id "
          "= 0 AND segment_type = 'VARCHAR' GROUP BY column_id ORDER BY column_id")
SETTING = ("---\nmaterialization: table\n---\n"
           "SELECT current_setting('force_compression') FROM smelt.a LIMIT 1")
MIXED = ["unique", "few", "unique", "unique", "few"]


def write_seed(project, kinds):
    """Returns the cells of each row, joined."""
    rng = random.Random(1)
    rows = [",".join(MAKERS[kind](rng) for kind in kinds) for _ in range(ROWS)]
    header = ",".join(f"c{n}" for n in range(len(kinds)))
    project.write({"seeds/a.csv": "\n".join([header, *rows]), "models/m.sql": SETTING})
    return rows


def create_file(project, version, tmp_path):
    project.database.parent.mkdir()
    with duckdb.connect(tmp_path / "other.duckdb") as other:
        other.execute(f"ATTACH '{project.database}' (STORAGE_VERSION '{version}')")


@pytest.mark.parametrize("kinds, version, codecs", [
    (["unique"] * 3, None, ["FSST"] * 3),
    (MIXED, None, ["FSST", "Dictionary", "FSST", "FSST", "Dictionary"]),
    (["long"], "v1.2.0", ["FSST"]),
    (["unique"] * 3, "v1.3.0", ["DICT_FSST"] * 3),
])
def test_text_is_compressed_and_keeps_its_order(project, tmp_path, kinds, version, codecs):
    rows = write_seed(project, kinds)
    if version:
        create_file(project, version, tmp_path)
    project.run("build")
    assert [codec for codec, in project.rows(CODECS)] == codecs
    assert project.rows("FROM m") == [["auto"]]
    cells = ", ".join(f"coalesce(c{n}, '')" for n in range(len(kinds)))
    whole = f"SELECT string_agg(concat_ws(',', {cells}), ' ' ORDER BY rowid) FROM a"
    assert project.rows(whole) == [[" ".join(rows)]]
    # DuckDB 2 makes files that lack the codecs named in the table.
    needs_old = kinds is MIXED and project.rows("SELECT version() LIKE 'v1.%'") != [["true"]]
    options = "(STORAGE_VERSION 'v1.0.0')" if needs_old else ""
    project.execute(f"ATTACH '{tmp_path}/copy.duckdb' {options}; COPY FROM DATABASE dev TO copy")


@pytest.mark.parametrize("kinds, config", [
    (["unique"] * 3, ""), (MIXED, "on_run_end: SELECT 1\n")], ids=["alike", "hooks"])
def test_no_codec_is_left_in_the_way_of_altering(project, kinds, config):
    write_seed(project, kinds)
    project.write({"smelt.yml": project.read("smelt.yml") + config}).run("seed")
    project.execute("ALTER TABLE a ALTER c0 TYPE INTEGER USING length(c0)")
    assert project.columns("a")["c0"] == "INTEGER"
