"""Whatever happens between runs, each partition that a run writes equals a full refresh."""

import datetime
import random
import re
import signal
import time

import pytest

from support import duckdb

FIRST_DAY = datetime.date(2025, 1, 20)
DAYS = 24
# A name, its granularity, and SQL in which a name in braces is a reference.
MODELS = [
    ("totals", "day", "SELECT seen::DATE AS part, sum(n) AS n FROM {events} GROUP BY 1"),
    ("joined", "day", """SELECT e.seen AS part, e.n * k.weight AS n
                         FROM {events} e JOIN {kinds} k USING (kind)"""),
    ("windowed", "week", """SELECT seen::DATE AS part,
                                   sum(sum(n)) OVER (ORDER BY seen::DATE) AS n,
                                   lead(count(*)) OVER (ORDER BY seen::DATE) AS next_count
                            FROM {events} GROUP BY 1"""),
    ("monthly", "month", """SELECT date_trunc('month', part) AS part, sum(n) AS n
                            FROM {totals} GROUP BY 1"""),
]


def write_models(project, lookback):
    references = {name: f"smelt.{name}" for name in ("events", "kinds", "totals")}
    project.write({f"models/{name}.yml": "description: a source" for name in ("events", "kinds")})
    for name, grain, sql in MODELS:
        settings = (f"enabled: true, event_time_column: seen, partition_column: part, "
                    f"granularity: {grain}, lookback: {lookback}")
        frontmatter = f"---\nmaterialization: table\nincremental: {{{settings}}}\n---\n"
        project.write({f"models/{name}.sql": frontmatter + sql.format(**references)})


def some_day(rng):
    return FIRST_DAY + datetime.timedelta(rng.randrange(DAYS))


def change_sources(project, rng):
    rows = ", ".join(f"('{some_day(rng)} {rng.randrange(24)}:30:00', {rng.randrange(3)}, "
                     f"{rng.randrange(100)})" for _ in range(rng.randint(1, 12)))
    project.execute(f"INSERT INTO events VALUES {rows};" + rng.choice([
        f"DELETE FROM events WHERE seen::DATE = '{some_day(rng)}'",
        f"UPDATE events SET n = n + 1 WHERE kind = {rng.randrange(3)}",
        f"UPDATE kinds SET weight = weight + 1 WHERE kind = {rng.randrange(3)}",
    ]))


def tables(project):
    """By model: its rows, and the rows that its query gives now."""
    with duckdb.connect(project.database) as connection:
        present = connection.rows("SELECT table_name FROM duckdb_tables()")
        names = {name: name for name in ("events", "kinds", "totals")}
        return {name: (connection.rows(f"FROM {name} ORDER BY ALL"),
                       connection.rows(f"FROM ({sql.format(**names)}) ORDER BY ALL"))
                for name, _, sql in MODELS if [name] in present}


def written_ranges(output, name):
    note = re.search(rf"^ok +incremental +{name} +(.*)$", output, re.MULTILINE)[1]
    if "all partitions" in note:
        return [("", "9")]
    return [(start, end or "9") for start, end in re.findall(r"([\d-]*)\.\.([\d-]*)", note)]


def split(rows, ranges):
    inside = [row for row in rows if any(start <= row[0] < end for start, end in ranges)]
    return inside, [row for row in rows if row not in inside]


def run_and_check(project, flags):
    before = tables(project)
    output = project.run("run", *flags).stdout
    for name, (stored, fresh) in tables(project).items():
        ranges = written_ranges(output, name)
        if flags:
            assert any(start <= str(flags[1]) and str(flags[3]) <= end for start, end in ranges)
        written, untouched = split(stored, ranges)
        assert written == split(fresh, ranges)[0], name
        assert untouched == split(before.get(name, ([],))[0], ranges)[1], name


def interrupt_and_check(project, flags, rng):
    before = tables(project)
    with project.start("run", *flags) as process:
        time.sleep(rng.uniform(0.02, 0.15))
        process.send_signal(rng.choice([signal.SIGKILL, signal.SIGINT]))
        process.communicate()
    for name, (stored, fresh) in tables(project).items():
        old = before.get(name, ([],))[0]
        for part in {row[0] for row in stored + old}:
            now, *allowed = ([r for r in rows if r[0] == part] for rows in (stored, old, fresh))
            assert now in allowed, name


@pytest.mark.parametrize("seed", range(4))
def test_written_partitions_equal_a_full_refresh(project, seed):
    rng = random.Random(seed)
    write_models(project, lookback=seed % 3)
    project.execute("""CREATE TABLE events (seen TIMESTAMP, kind INTEGER, n INTEGER);
                       CREATE TABLE kinds AS SELECT range AS kind, 1 AS weight FROM range(3)""")
    for _ in range(10):
        change_sources(project, rng)
        start = some_day(rng)
        end = start + datetime.timedelta(rng.randint(1, 6))
        flags = rng.choice([[], ["--start", start, "--end", end]])
        if rng.random() < 0.3:
            interrupt_and_check(project, flags, rng)
        else:
            run_and_check(project, flags)
    run_and_check(project, [])
    stored, fresh = tables(project)["monthly"]
    assert stored == fresh, "the model below has not redone all that was rebuilt above it"
