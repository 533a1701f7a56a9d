"""Building many small models, against their SQL as one DuckDB script."""
from collections.abc import Callable

from bench import inputs
from bench.harness import Bench, Command

MODELS = 200
ROOTS = 10


def model_sql(number: int, ref: Callable[[str], str]) -> str:
    """A few models make rows. Each of the others reads an earlier one, and some join two."""
    if number < ROOTS:
        return (f"SELECT i AS id, i * {number + 1} AS amount, 'c' || i % 7 AS kind "
                f"FROM range(100) t(i)")
    parent, other = ref(f"m{number - ROOTS}"), ref(f"m{number // 2}")
    if number % 4 == 0:
        return (f"SELECT id, a.amount + b.amount AS amount, a.kind "
                f"FROM {parent} a JOIN {other} b USING (id)")
    return f"SELECT id, amount + {number} AS amount, kind FROM {parent} WHERE id <> {number}"


def one_script(bench: Bench) -> Command:
    return bench.duckdb_script("one DuckDB script", "".join(
        f"CREATE TABLE m{n} AS {model_sql(n, str)};\n" for n in range(MODELS)))


def race_tables(bench: Bench) -> None:
    head = "---\nmaterialization: table\n---\n"
    inputs.smelt_project(bench.folder, {
        f"models/m{n}.sql": head + model_sql(n, "smelt.{}".format) for n in range(MODELS)})
    bench.race(f"`build` of {MODELS} small table models", bench.smelt("build"), one_script(bench),
               0.8, 1.2)


def race_dbt_tables(bench: Bench) -> None:
    inputs.write_files(bench.folder, {
        "dbt_project.yml": "{name: bench, profile: bench, models: {+materialized: table}}\n",
        "profiles.yml": "bench: {target: dev, outputs: {dev: {type: duckdb, path: %s}}}\n"
                        % inputs.DATABASE,
        **{f"models/m{n}.sql": model_sql(n, "{{{{ ref('{}') }}}}".format) for n in range(MODELS)}})
    bench.race("The same as a dbt project, with four threads",
               bench.smelt("build", "--threads", "4"), one_script(bench), 0.8, 1.2)
    bench.race("The same with dbt's default of one thread", bench.smelt("build"), one_script(bench))
