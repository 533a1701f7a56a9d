"""Loading seeds, against DuckDB's own CSV reader."""
import shutil

from bench import inputs
from bench.harness import Bench, Broken, Command
from bench.report import Figure, megabytes

MILLION = 1_000_000


def read_csv(bench: Bench, name: str = "read_csv") -> Command:
    return bench.duckdb_script(name, "".join(
        f"CREATE TABLE {file.stem} AS FROM read_csv('seeds/{file.name}');\n"
        for file in sorted(bench.folder.glob("seeds/*.csv"))))


def one_seed(bench: Bench, shape: inputs.Shape, rows: int) -> None:
    inputs.smelt_project(bench.folder)
    inputs.write_table(bench.folder / "seeds/data.csv", shape, rows)


def require_same_rows(bench: Bench, table: str) -> None:
    """Both sides loaded the same values in the same order."""
    sql = (f"ATTACH '{inputs.DATABASE}' AS ours (READ_ONLY); SELECT count(*) FROM "
           f"(SELECT rowid, * FROM {table}) a POSITIONAL JOIN "
           f"(SELECT rowid, * FROM ours.{table}) b WHERE a IS DISTINCT FROM b")
    argv = [bench.peer("duckdb"), "-no-init", "-csv", "-noheader", "peer/peer.duckdb", sql]
    differing = Command("the comparison", argv, bench.folder, None).run().output.strip()
    if differing != "0":
        raise Broken(f"{differing} rows of {table} differ from the peer's")


def race(bench: Bench, work: str, must: float | None, aim: float, table: str = "data",
         peer: str = "read_csv") -> None:
    """The time of a first load, and the size of the database that it makes."""
    bench.race(work, bench.smelt("seed"), read_csv(bench, peer), must, aim)
    require_same_rows(bench, table)
    ours, theirs = ((bench.folder / file).stat().st_size
                    for file in (inputs.DATABASE, "peer/peer.duckdb"))
    bench.record(Figure("Its database's size", f"{peer} {megabytes(theirs)}", megabytes(ours),
                        ours / theirs, must=1.1, is_ceiling=True))


def race_mixed(bench: Bench) -> None:
    one_seed(bench, inputs.mixed, MILLION)
    first = Command("the first load", [bench.program, "seed"], bench.folder)
    bench.race("A million rows again, unchanged", bench.smelt("seed", empties=None), first, 3, 10)
    race(bench, "A million rows, mixed", 2, 2.5)


def race_numeric(bench: Bench) -> None:
    one_seed(bench, inputs.numeric, MILLION)
    race(bench, "A million rows, all numeric", 2, 2.5)


def race_text(bench: Bench) -> None:
    one_seed(bench, inputs.text, MILLION)
    race(bench, "A million rows, long quoted text", 1.7, 2)


def race_shapes(bench: Bench) -> None:
    for work, shape in (("text that hardly repeats", inputs.people),
                        ("text that repeats", inputs.categories),
                        ("doubles of 17 digits", inputs.doubles)):
        one_seed(bench, shape, MILLION)
        race(bench, f"A million rows, {work}", None, 2)


def race_medium(bench: Bench) -> None:
    one_seed(bench, inputs.mixed, 100_000)
    race(bench, "100,000 rows", 1.3, 1.7)


def race_many(bench: Bench) -> None:
    inputs.smelt_project(bench.folder)
    for number in range(200):
        inputs.write_table(bench.folder / f"seeds/s{number}.csv", inputs.mixed, 200, number)
    race(bench, "200 seeds of 200 rows", 1.3, 2, table="s199", peer="one DuckDB script")


def race_dialects(bench: Bench) -> None:
    """The same table as other programs save it, against smelt on the plain file."""
    one_seed(bench, inputs.mixed, MILLION)
    plain = Command("smelt on the plain file", [bench.program, "seed"], bench.folder)
    other = bench.folder / "other"
    inputs.smelt_project(other)
    for work, delimiter, line_end, quote_all in (("semicolons", ";", "\n", False),
                                                 ("CRLF", ",", "\r\n", False),
                                                 ("every cell quoted", ",", "\n", True)):
        inputs.write_table(other / "seeds/data.csv", inputs.mixed, MILLION, 1, delimiter, line_end,
                           quote_all)
        bench.race(f"A million rows, {work}", bench.smelt("seed", cwd=other), plain, must=0.8)


def race_memory(bench: Bench) -> None:
    one_seed(bench, inputs.mixed, MILLION)
    path = bench.folder / "seeds/data.csv"
    with path.rename(bench.folder / "million").open("rb") as million, path.open("wb") as file:
        file.write(header := million.readline())
        for _ in range(10):
            million.seek(len(header))
            shutil.copyfileobj(million, file)
    peak = bench.smelt("seed").run().peak_bytes
    bench.record(Figure("Peak memory, ten million rows", "", megabytes(peak), peak / 1e6, must=512,
                        unit=" MB", is_ceiling=True))
