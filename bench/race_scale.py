"""Each command at a usual size and at ten times that. The result is how much longer it takes."""
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Callable, Sequence

from bench import inputs, shapes
from bench.harness import Bench, Command
from bench.report import Figure, megabytes, seconds
from bench.shapes import Dbt, Files, Smelt

GROWTH = 10
# Caches and noise add a little to linear growth. Work that is quadratic adds far more.
MOST_GROWTH = 15
ROUNDS = 3
BOTH = (Smelt(), Dbt())
AGAIN = " again"  # ends a job that runs on what the jobs before it have left

Shape = Callable[[Smelt, int], Files]


def job_command(bench: Bench, job: str, folder: Path) -> Command:
    words = job.removesuffix(AGAIN).split()
    is_fresh = words[0] in ("build", "seed") and not job.endswith(AGAIN)
    return bench.smelt(*words, cwd=folder, empties="target" if is_fresh else None)


def record_growth(bench: Bench, work: str, size: int, commands: Sequence[Command]) -> None:
    small, large = bench.time(*commands, rounds=ROUNDS)
    bench.record(Figure(work, f"{size:,}: {seconds(small)}", seconds(large), large / small,
                        MOST_GROWTH, GROWTH, is_ceiling=True))


def write_sizes(bench: Bench, kind: Smelt, shape: Shape, size: int) -> list[Path]:
    folders = [bench.folder / kind.name / str(count) for count in (size, size * GROWTH)]
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
        kind.write(folder, shape(kind, int(folder.name)))
    return folders


def grow(bench: Bench, shape: Shape, size: int, things: str, jobs: Sequence[str],
         kinds: Sequence[Smelt] = BOTH, status: int = 0) -> None:
    for kind in kinds:
        folders = write_sizes(bench, kind, shape, size)
        for job in jobs:
            label = f"`{job.removesuffix(AGAIN)}`{AGAIN * job.endswith(AGAIN)}"
            record_growth(
                bench, f"{label}, {kind.name} project of {size * GROWTH:,} {things}", size,
                [replace(job_command(bench, job, folder), status=status) for folder in folders])


def race_graphs(bench: Bench) -> None:
    builds = ["build", "build again"]
    grow(bench, shapes.wide_views, 100, "views of one table", builds)
    grow(bench, shapes.deep_tables, 50, "tables in a chain", builds)
    grow(bench, shapes.deep_incrementals, 20, "incremental models in a chain", builds)
    grow(bench, shapes.deep_ephemerals, 30, "ephemeral models in a chain", ["build"])
    grow(bench, shapes.wide_hooks, 50, "tables with hooks", builds)


def race_reading(bench: Bench) -> None:
    grow(bench, shapes.deep_tables, 200, "tables in a chain",
         ["compile", "validate", "docs", "ls -s @m100 +m150 m50+ --exclude m7+3"])
    grow(bench, shapes.macros, 200, "models with two macros each", ["compile"], [Dbt()])
    grow(bench, shapes.misspelt, 200, "misspelt references", ["validate"], status=2)


def race_tests(bench: Bench) -> None:
    grow(bench, shapes.data_tests, 200, "data tests", ["build", "test"])
    grow(bench, shapes.unit_tests, 30, "unit tests", ["build", "test"])


def race_seeds(bench: Bench) -> None:
    shaped: list[tuple[Shape, int, str]] = [(shapes.long_seed, 100_000, "rows in a seed"),
                                            (shapes.wide_seed, 300, "columns in a seed"),
                                            (shapes.long_rows, 100_000, "bytes in each seed row")]
    for shape, size, things in shaped:
        grow(bench, shape, size, things, ["seed"], [Dbt()])
        grow(bench, shape, size, things, ["table facts", "seed", "diff"], [Smelt()])
        record_growth(bench, f"`pin`, smelt project of {size * GROWTH:,} {things}", size, [
            replace(bench.smelt("pin", cwd=bench.folder / "smelt" / str(count), empties=None),
                    removes="seeds/facts.yml") for count in (size, size * GROWTH)])


def race_query(bench: Bench) -> None:
    rows = 50_000
    inputs.smelt_project(bench.folder)
    inputs.write_table(bench.folder / "seeds/orders.csv", inputs.mixed, rows * GROWTH)
    bench.smelt("seed").run()
    formats = {"csv": "-csv", "json": "-json", "table": "-column"}
    whole, part = "FROM orders", f"FROM orders LIMIT {rows}"

    def query(name: str, sql: str) -> Command:
        return bench.smelt("query", "--format", name, sql, empties=None)

    for name in formats:
        record_growth(bench, f"`query` of {rows * GROWTH:,} rows as {name}", rows,
                      [query(name, part), query(name, whole)])
    for name, flag in formats.items():
        shell = [bench.peer("duckdb"), "-no-init", "-readonly", flag, inputs.DATABASE, whole]
        bench.race(f"`query` of {rows * GROWTH:,} rows as {name}", query(name, whole),
                   Command("DuckDB's shell", shell, bench.folder, None), rounds=ROUNDS)


def race_memory(bench: Bench) -> None:
    """The kernel refuses the process more memory than half of the file."""
    inputs.smelt_project(bench.folder)
    seed = bench.folder / "seeds/orders.csv"
    inputs.write_table(seed, inputs.mixed, 100_000)
    header, rows = seed.read_text().split("\n", 1)
    with seed.open("w") as file:
        file.writelines([header + "\n"] + [rows] * 120)
    size = seed.stat().st_size
    load = bench.smelt("seed")
    usage = replace(load, argv=["prlimit", f"--data={size // 2}", *load.argv]).run()
    bench.record(Figure(f"`seed` of {megabytes(size)}, with half that much memory allowed", "",
                        seconds(usage.seconds), usage.peak_bytes / 1e6, unit=" MB"))
