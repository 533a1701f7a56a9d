"""DuckDB, in a file that outlives target/."""

import contextlib

from engines import targets
from support.project import Project

FILE = "shop.duckdb"
server = contextlib.nullcontext


class DuckDBProject(Project):
    def base_files(self, is_dbt):
        target = {"type": "duckdb", "path" if is_dbt else "database": FILE, "schema": "main"}
        return targets.base_files(target, is_dbt)


def project(_, root):
    made = DuckDBProject(root)
    made.database = made.root / FILE
    return made
