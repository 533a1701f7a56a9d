"""Projects that are large in one way each. Every shape is a function of a size."""
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from bench import inputs

Files = dict[str, str]
ROW = "SELECT 1 AS id, 2 AS amount, DATE '2025-01-01' AS day"


class Smelt:
    """How a smelt project says what the shapes need. JSON stands in for YAML."""
    name = "smelt"
    incremental: dict[str, Any] = {"materialization": "table", "incremental": {
        "enabled": True, "event_time_column": "day", "partition_column": "day",
        "granularity": "day"}}

    def write(self, folder: Path, files: Files) -> None:
        inputs.smelt_project(folder, files)

    def ref(self, model: str) -> str:
        return f"smelt.{model}"

    def stored_as(self, materialization: str) -> dict[str, Any]:
        return {"materialization": materialization}

    def model(self, sql: str, settings: dict[str, Any]) -> str:
        return f"---\n{json.dumps(settings)}\n---\n{sql}\n"

    def tested(self, sql: dict[str, str], columns: dict[str, list[Any]]) -> Files:
        return {f"models/{name}.sql": self.model(sql[name], {"columns": columns[name]})
                for name in sql}

    def relationship(self, model: str) -> dict[str, Any]:
        return {"relationships": {"to": model, "field": "id"}}

    def unit_tests(self, count: int) -> Files:
        return {f"models/t{n}.sql": self.model("", {"materialization": "test", "test": {
            "model": f"m{n}", "inputs": {"root": [{"id": 1, "amount": 5}]},
            "expect": [{"id": 1, "amount": 5 + n}]}}) for n in range(count)}


class Dbt(Smelt):
    name = "dbt"
    incremental = {"materialized": "incremental", "unique_key": "id"}

    def write(self, folder: Path, files: Files) -> None:
        inputs.write_files(folder, files | {
            "dbt_project.yml": "name: bench\nprofile: bench\n",
            "profiles.yml": "bench: {target: dev, outputs: {dev: {type: duckdb, threads: 4, "
                            f"path: {inputs.DATABASE}}}}}}}\n"})

    def ref(self, model: str) -> str:
        return f"{{{{ ref('{model}') }}}}"

    def stored_as(self, materialization: str) -> dict[str, Any]:
        return {"materialized": materialization}

    def model(self, sql: str, settings: dict[str, Any]) -> str:
        return f"{{{{ config({settings!r}) }}}}\n{sql}\n"

    def tested(self, sql: dict[str, str], columns: dict[str, list[Any]]) -> Files:
        described = [{"name": name, "columns": columns[name]} for name in sql]
        return {f"models/{name}.sql": sql[name] for name in sql} | {
            "models/schema.yml": json.dumps({"models": described}, indent=1)}

    def relationship(self, model: str) -> dict[str, Any]:
        return {"relationships": {"arguments": {"to": f"ref('{model}')", "field": "id"}}}

    def unit_tests(self, count: int) -> Files:
        return {"models/tests.yml": json.dumps({"unit_tests": [
            {"name": f"t{n}", "model": f"m{n}",
             "given": [{"input": "ref('root')", "rows": [{"id": 1, "amount": 5}]}],
             "expect": {"rows": [{"id": 1, "amount": 5 + n}]}} for n in range(count)]}, indent=1)}


@dataclass(frozen=True)
class Graph:
    """A table `root`, and models m0, m1... that each read one earlier model."""
    parent: Callable[[int], str]
    settings: Callable[[Smelt], dict[str, Any]]

    def __call__(self, kind: Smelt, size: int) -> Files:
        return {"models/root.sql": kind.model(ROW, kind.stored_as("table"))} | {
            f"models/m{n}.sql": kind.model(step(kind, self.parent(n), n), self.settings(kind))
            for n in range(size)}


def step(kind: Smelt, parent: str, number: int) -> str:
    return f"SELECT id, amount + {number} AS amount, day FROM {kind.ref(parent)}"


def wide(number: int) -> str:
    return "root"


def deep(number: int) -> str:
    return f"m{number - 1}" if number else "root"


wide_views = Graph(wide, lambda kind: kind.stored_as("view"))
deep_tables = Graph(deep, lambda kind: kind.stored_as("table"))
deep_incrementals = Graph(deep, lambda kind: kind.incremental)
wide_hooks = Graph(wide, lambda kind: kind.stored_as("table") | {
    "pre_hook": "CREATE OR REPLACE TEMP TABLE scratch AS SELECT 1",
    "post_hook": "DROP TABLE scratch"})


def deep_ephemerals(kind: Smelt, size: int) -> Files:
    """One table at the end, which holds them all as CTEs."""
    last = kind.model(step(kind, f"m{size - 1}", 0), kind.stored_as("table"))
    return Graph(deep, lambda kind: kind.stored_as("ephemeral"))(kind, size) | {
        "models/last.sql": last}


def data_tests(kind: Smelt, size: int) -> Files:
    """A chain of views with five tests each, one of which reads the view before too."""
    sql = {f"m{n}": f"{ROW} -- {n}" if n % 4 == 0 else step(kind, deep(n), n)
           for n in range(size // 5)}
    return kind.tested(sql, {f"m{n}": [
        {"name": "id", "tests": ["unique", "not_null", kind.relationship(f"m{max(n - 1, 0)}")]},
        {"name": "amount", "tests": ["not_null"]},
        {"name": "day", "tests": ["not_null"]}] for n in range(size // 5)})


def unit_tests(kind: Smelt, size: int) -> Files:
    return wide_views(kind, size) | kind.unit_tests(size)


def macros(kind: Smelt, size: int) -> Files:
    """As in a package: each model calls a macro of its own, which dispatches and loops."""
    definitions = "".join(
        f"{{% macro sum{n}(names) %}}{{{{ return(adapter.dispatch('sum{n}')(names)) }}}}"
        f"{{% endmacro %}}\n{{% macro default__sum{n}(names) %}}{{% for name in names %}}"
        "{{ dbt.safe_cast(adapter.quote(name | lower), dbt.type_int()) }}"
        "{{ ' + ' if not loop.last }}{% endfor %}{% endmacro %}\n" for n in range(size))
    return {"macros/sums.sql": definitions, "models/root.sql": ROW} | {
        f"models/m{n}.sql": f"SELECT {{{{ sum{n}(['ID', 'AMOUNT'] * 10) }}}} AS total "
                            f"FROM {kind.ref('root')}" for n in range(size)}


def misspelt(kind: Smelt, size: int) -> Files:
    """Every reference is one letter off, as after a folder is renamed."""
    return {f"models/staged_model_{n}.sql": step(kind, f"stage_model_{n + 1}", n)
            for n in range(size)}


def seed(columns: int, rows: int, cell: Callable[[int], str] = str) -> Files:
    lines = [",".join(f"c{column}" for column in range(columns))]
    lines += [",".join(cell(row * 7 + column) for column in range(columns)) for row in range(rows)]
    return {"seeds/facts.csv": "\n".join(lines) + "\n"}


def long_seed(kind: Smelt, size: int) -> Files:
    return seed(4, size)


def wide_seed(kind: Smelt, size: int) -> Files:
    return seed(size, 100)


def long_rows(kind: Smelt, size: int) -> Files:
    return seed(2, 20, lambda number: f"w{number:03} " * (size // 10))
