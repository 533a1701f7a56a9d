"""Building many small models, against their SQL as one DuckDB script."""
from bench import inputs
from bench.harness import Bench

MODELS = 200
ROOTS = 10


def model_sql(number: int, prefix: str) -> str:
    """A few models make rows. Each of the others reads an earlier one, and some join two."""
    if number < ROOTS:
        return (f"SELECT i AS id, i * {number + 1} AS amount, 'c' || i % 7 AS kind "
                f"FROM range(100) t(i)")
    parent, other = f"{prefix}m{number - ROOTS}", f"{prefix}m{number // 2}"
    if number % 4 == 0:
        return (f"SELECT id, a.amount + b.amount AS amount, a.kind "
                f"FROM {parent} a JOIN {other} b USING (id)")
    return f"SELECT id, amount + {number} AS amount, kind FROM {parent} WHERE id <> {number}"


def race_tables(bench: Bench) -> None:
    inputs.smelt_project(bench.folder, {
        f"models/m{n}.sql": f"---\nmaterialization: table\n---\n{model_sql(n, 'smelt.')}\n"
        for n in range(MODELS)})
    script = "".join(f"CREATE TABLE m{n} AS {model_sql(n, '')};\n" for n in range(MODELS))
    bench.race(f"`build` of {MODELS} small table models", bench.smelt("build"),
               bench.duckdb_script("one DuckDB script", script), 0.8, 1.2)
