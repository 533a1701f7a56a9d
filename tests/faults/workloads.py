"""Projects whose inputs come in numbered versions, and what must hold after a run is disturbed.

Every row carries its version, and each version has its own number of rows, so a table that mixes
two, or lacks part of one, shows.
"""

import contextlib
import os
import shutil
import time
from dataclasses import dataclass, field
from typing import Callable

from support import duckdb
from support.project import BUILD, SANITIZER_EXIT, SMELT_FILES, Project

# Set by `make test-faults`.
AT_LENGTH = bool(os.environ.get("SMELT_FAULTS_AT_LENGTH"))
STRUCK = "the fault struck"
DUCKDB_HEADER_BYTES = 3 * 4096

TABLE = "---\nmaterialization: table\n---\n"
PARTITIONS = ("---\nmaterialization: table\nincremental: {enabled: true, event_time_column: day, "
              "partition_column: day, granularity: day}\n---\n")
DAYS = [f"DATE '2025-01-0{day}'" for day in (1, 2, 3)]


def size(version):
    return 2500 + version % 7


def csv(version, extra="note"):
    rows = "".join(f"{n},{version},row {n}\n" for n in range(size(version)))
    return f"id,version,{extra}\n{rows}"


def seeds(version):
    return {"seeds/steady.csv": csv(version), "seeds/shifting.csv": csv(version, f"c{version}")}


def events(version):
    ids = ", ".join(f"({n}, {DAYS[n % 3]})" for n in range(size(version)))
    return ("CREATE SCHEMA IF NOT EXISTS main; CREATE OR REPLACE VIEW main.events AS "
            f"SELECT id, {version} AS version, day FROM (VALUES {ids}) AS given(id, day)")


@dataclass
class Workload:
    command: list
    tables: dict  # a table's name, and the condition on its rows that count
    files: dict = field(default_factory=dict)
    inputs: Callable = seeds
    source: Callable = None
    is_dbt: bool = False


WORKLOADS = {
    "seed": Workload(["seed"], {"steady": "true", "shifting": "true"}),
    "build": Workload(["build"], dict.fromkeys("steady shifting copied hooked".split(), "true"), {
        "seeds/steady.yml": "columns: [{name: id, type: INTEGER, tests: [unique]}, "
                            "{name: version, type: INTEGER}, {name: note, type: VARCHAR}]",
        "models/seen.sql": "SELECT id, version FROM smelt.steady",
        "models/copied.sql": TABLE + "SELECT * FROM smelt.shifting",
        "models/hooked.sql": "---\nmaterialization: table\npost_hook: SELECT 1\n---\n"
                             "SELECT * FROM smelt.seen",
    }),
    "incremental": Workload(
        ["run", "--start", "2025-01-01"], {"daily": "true", "below": "true"}, {
            "models/events.yml": "columns: [{name: day, type: DATE}]",
            "models/daily.sql": PARTITIONS + "SELECT id, version, day FROM smelt.events",
            "models/below.sql": PARTITIONS + "SELECT * FROM smelt.daily",
        }, inputs=lambda version: {}, source=events),
    "dbt": Workload(["build"], {"steady": "true", "merged": "true",
                                "history": "dbt_valid_to IS NULL"}, {
        "models/merged.sql": "{{ config(materialized='incremental', unique_key='batch') }}"
                             "SELECT *, 1 AS batch FROM {{ ref('steady') }}",
        "snapshots/history.sql":
            "{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all', "
            "hard_deletes='invalidate', post_hook='DELETE FROM {{ this }} WHERE dbt_valid_to IS "
            "NOT NULL') }} SELECT * FROM {{ ref('steady') }}{% endsnapshot %}",
    }, inputs=lambda version: {"seeds/steady.csv": csv(version)}, is_dbt=True),
}


def injecting(kind, number):
    """The environment of a run that meets one of the faults of inject.c."""
    return {"LD_PRELOAD": str(BUILD / "lib/libinject.so"), "FAULT": f"{kind} {number}",
            "ASAN_OPTIONS": f"verify_asan_link_order=0:exitcode={SANITIZER_EXIT}"}


def eventually(attempt):
    """A server goes on for a moment with what a dead client asked of it."""
    deadline = time.monotonic() + 120
    while True:
        try:
            return attempt()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


class Trial:
    """A workload on an engine. `held` is each table's version and state after the last good run."""

    def __init__(self, project_on, folder, engine, name):
        self.engine, self.workload = engine, WORKLOADS[name]
        self.project = project_on(engine, folder)
        self.project.write(self.project.base_files(self.workload.is_dbt) | self.workload.files)
        self.copy = folder / "copy/shop.duckdb"
        self.version = self.newest = 0
        self.held = {}
        self.advance()
        self.finish()

    def advance(self):
        """Give the inputs a version that they have never had."""
        self.previous = self.version
        self.version = self.newest = self.newest + 1
        self.project.write(self.workload.inputs(self.version))
        if self.workload.source:
            self.project.execute(self.workload.source(self.version))

    def forget(self):
        """Make the next run on DuckDB the first."""
        for path in self.project.root.glob("shop.duckdb*"):
            path.unlink()
        self.held = {}

    @contextlib.contextmanager
    def reader(self):
        if self.engine == "duckdb":
            # A copy, since opening the file would mend it before smelt has had to.
            shutil.rmtree(self.copy.parent, ignore_errors=True)
            self.copy.parent.mkdir()
            for path in self.project.root.glob("shop.duckdb*"):
                if path.suffix != ".duckdb" or path.stat().st_size >= DUCKDB_HEADER_BYTES:
                    shutil.copy(path, self.copy.parent)
            if self.copy.with_suffix(".duckdb.writing").exists():
                # A block may be torn. A query mends that, and leaves the log for DuckDB to replay.
                Project(self.copy.parent, SMELT_FILES).run(
                    "query", "SELECT 1", "--database", self.copy)
            with duckdb.connect(self.copy) as connection:
                yield connection.rows
        elif self.engine == "postgres":
            with self.project.connect(as_admin=True) as connection:
                def is_quiet():
                    assert connection.execute("SELECT count(*) FROM pg_stat_activity "
                                              "WHERE usename = 'builder'") == [["0"]]
                eventually(is_quiet)
                yield connection.execute
        else:
            yield self.project.rows

    def states(self, ask):
        """The state of each of the workload's tables that exists, or None if it has none."""
        if self.engine == "spark":
            return {name: dict(ask(f"SHOW TBLPROPERTIES {name}"))["smelt.state"]
                    for name in self.workload.tables}
        names = {name for name, in ask("SELECT table_name FROM information_schema.tables "
                                       "WHERE table_schema = 'main'")}
        rows = ask("SELECT name, state FROM main._smelt_state") if "_smelt_state" in names else []
        assert len(dict(rows)) == len(rows) and set(dict(rows)) <= names
        assert not any(name.startswith("smelt__") for name in names), names
        return {name: dict(rows).get(name) for name in self.workload.tables if name in names}

    def look(self):
        """Each table's version and state. Fails unless it holds all of one version and no more."""
        found = {}
        with self.reader() as ask:
            for name, state in self.states(ask).items():
                groups = ask(f"SELECT version, count(*), count(DISTINCT id) FROM main.{name} "
                             f"WHERE {self.workload.tables[name]} GROUP BY version")
                assert len(groups) == 1, f"{name} holds {groups}"
                version, *counts = map(int, groups[0])
                assert counts == [size(version)] * 2, f"{name} holds {groups}"
                assert self.workload.is_dbt or state, f"{name} has no state"
                found[name] = (version, state)
        return found

    def check_old_or_new(self):
        found = eventually(self.look) if self.engine == "spark" else self.look()
        assert set(found) >= set(self.held)
        for name, (version, state) in found.items():
            if version != self.version:
                assert (version, state) == self.held.get(name), f"{name} is neither old nor new"
            elif state and name in self.held and self.engine != "spark":
                # On Spark the state may follow the rows, so that it claims too little.
                assert state != self.held[name][1], f"{name} has new rows under its old state"
        return found

    def is_new(self, found):
        versions = {name: version for name, (version, _) in found.items()}
        return versions == dict.fromkeys(self.workload.tables, self.version)

    def finish(self):
        """An undisturbed run, which must bring every table up to date. Returns its seconds."""
        started = time.monotonic()
        self.project.run(*self.workload.command)
        seconds = time.monotonic() - started
        self.held = self.look()
        assert self.is_new(self.held), self.held
        return seconds

    def recover(self, code):
        """Check what a disturbed run left, and that the next one succeeds."""
        found = self.check_old_or_new()
        assert code != 0 or self.is_new(found), f"the run claimed success, and left {found}"
        # With the old files back, a stale proof that a seed is unchanged would be believed.
        if self.newest % 2 and not self.workload.source:
            self.version = self.previous
            self.project.write(self.workload.inputs(self.version))
        self.finish()
