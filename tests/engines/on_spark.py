"""Spark, on a server that wants a token."""

import contextlib
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from engines import targets
from support.project import ROOT, Project

TOKEN = "tin-and-copper-91"
PYTHON = ROOT / ".deps/spark/bin/python"
SETTINGS = [
    f"spark.connect.authenticate.token={TOKEN}",
    # For a few rows, compiling a query takes far longer than interpreting it.
    "spark.sql.codegen.wholeStage=false", "spark.sql.codegen.factoryMode=NO_CODEGEN",
    "spark.sql.adaptive.enabled=false",
    # Not UTC, so that a session which leaves the zone alone shows.
    "spark.sql.session.timeZone=Asia/Kathmandu",
]
DUCKDB_SPELLINGS = {"INT": "INTEGER", "STRING": "VARCHAR", "TIMESTAMP_NTZ": "TIMESTAMP",
                    "TIMESTAMP": "TIMESTAMP WITH TIME ZONE", "BINARY": "BLOB"}
STATEMENT = re.compile(r"(?:'[^']*'|`[^`]*`|[^;])+")
PIPES = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@dataclass
class Server:
    port: int
    client: subprocess.Popen

    def ask(self, sql):
        statements = [text for text in STATEMENT.findall(sql) if text.strip()]
        print(json.dumps(statements), file=self.client.stdin, flush=True)
        answer = json.loads(self.client.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer


@contextlib.contextmanager
def listening():
    """The port of a new server."""
    options = [word for setting in SETTINGS for word in ("--conf", setting)]
    with subprocess.Popen([ROOT / "scripts/with-spark", *options], **PIPES) as process:
        url = process.stdout.readline()
        assert url, "the server did not start"
        yield int(url.rsplit(":", 1)[1])


@contextlib.contextmanager
def server():
    with listening() as port:
        command = [PYTHON, Path(__file__).with_name("spark_client.py"),
                   f"sc://localhost:{port}/;token={TOKEN}"]
        with subprocess.Popen(command, **PIPES) as client:
            yield Server(port, client)


class SparkProject(Project):
    def __init__(self, root, running):
        super().__init__(root)
        self.server = running

    def target(self, port=None, parameters=f"token={TOKEN}"):
        url = f"sc://127.0.0.1:{port or self.server.port}/;{parameters}"
        return {"type": "spark", "connect_url": url, "catalog": "spark_catalog", "schema": "main"}

    def base_files(self, is_dbt, **changes):
        return targets.base_files(self.target() | changes, is_dbt)

    def execute(self, sql):
        return self.server.ask(sql)["rows"]

    rows = execute

    def columns(self, table):
        return {name: DUCKDB_SPELLINGS.get(kind.upper(), kind.upper())
                for name, kind in self.server.ask(f"SELECT * FROM {table} LIMIT 0")["columns"]}

    def names(self):
        """Everything in the schema, smelt's leftovers included."""
        return sorted(row[1] for row in self.rows("SHOW TABLES IN main"))


def project(running, root):
    running.ask("DROP SCHEMA IF EXISTS main CASCADE")
    return SparkProject(root, running)
