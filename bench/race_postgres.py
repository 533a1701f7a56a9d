"""Loading a seed into PostgreSQL, against psql's \\copy into a table that is ready for it."""
import contextlib
import subprocess
from pathlib import Path
from typing import Iterator

from bench import inputs
from bench.harness import Bench, Broken, Command

MILLION = 1_000_000
SERVER = Path(__file__).parents[1] / "scripts/with-postgres"


@contextlib.contextmanager
def server() -> Iterator[str]:
    """The URL of a server with the default settings, but for checkpoints that would fall on one
    side by chance."""
    with subprocess.Popen([SERVER, "-c", "max_wal_size=16GB", "-c", "autovacuum=off"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        url = process.stdout.readline().strip() if process.stdout else ""
        if not url:
            raise Broken("PostgreSQL did not start; `scripts/setup engines` installs it")
        yield url


def psql(bench: Bench, url: str, *commands: str) -> Command:
    argv = [bench.peer("psql"), url, "-XAtq", "-v", "ON_ERROR_STOP=1"]
    return Command("psql's `\\copy`", argv + [f"--command={sql}" for sql in commands],
                   bench.folder, None)


def race_postgres(bench: Bench) -> None:
    bench.peer("psql")
    inputs.smelt_project(bench.folder)
    inputs.write_table(bench.folder / "seeds/data.csv", inputs.mixed, MILLION)
    with server() as url:
        inputs.write_files(bench.folder, {
            "smelt.yml": f"name: bench\npaths: [seeds]\ntargets:\n"
                         f"  dev: {{type: postgres, url: '{url}', schema: public}}\n"})
        bench.smelt("seed").run()
        psql(bench, url, "CREATE TABLE ready (LIKE data)").run()
        copy = psql(bench, url, "TRUNCATE ready", "\\copy ready FROM seeds/data.csv CSV HEADER")
        bench.race("A million rows into PostgreSQL", bench.smelt("seed"), copy, must=1)
        differing = psql(bench, url, "SELECT count(*) FROM ready FULL JOIN data USING (id) "
                                     "WHERE ready::text IS DISTINCT FROM data::text").run().output
        if differing.strip() != "0":
            raise Broken(f"{differing.strip()} rows differ from the peer's")
