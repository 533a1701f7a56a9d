"""A project in a scratch folder, and the real program run in it."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support import duckdb

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("SMELT_BUILD", ROOT / "build")).absolute()
SMELT = BUILD / "smelt"
DATABASE = "target/dev.duckdb"

SMELT_FILES = {
    "smelt.yml": f"""\
name: shop
paths: [models, seeds, tests]
targets:
  dev: {{type: duckdb, database: {DATABASE}, schema: main}}
""",
}
DBT_FILES = {
    "dbt_project.yml": "name: shop\nversion: '1.0'\nprofile: shop\n",
    "profiles.yml": f"""\
shop:
  target: dev
  outputs:
    dev: {{type: duckdb, path: {DATABASE}}}
""",
}
# No exit code of smelt's own, so a sanitizer's finding never passes for an expected failure.
SANITIZER_EXIT = 99


def environment(extra=None):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("DBT_", "PG"))}
    for tool in ("ASAN", "UBSAN", "TSAN"):
        env[f"{tool}_OPTIONS"] = f"exitcode={SANITIZER_EXIT}:" + env.get(f"{tool}_OPTIONS", "")
    env["PATH"] = f"{BUILD}{os.pathsep}{env['PATH']}"
    return env | (extra or {})


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    def json(self):
        return json.loads(self.stdout)


class Project:
    def __init__(self, root, files=None):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.database = self.root / DATABASE
        self.env = {}
        self.write(files or {})

    @classmethod
    def from_example(cls, name, root):
        generated = shutil.ignore_patterns("target", ".smelt")
        return cls(shutil.copytree(ROOT / "examples" / name, Path(root) / name, ignore=generated))

    def write(self, files):
        """Write text or bytes under each path. None removes the file or folder."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_text()

    def start(self, *arguments, env=None, **options):
        pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        options = pipes | dict(cwd=self.root, env=environment(self.env | (env or {}))) | options
        return subprocess.Popen([SMELT, *map(str, arguments)], **options)

    def run(self, *arguments, code=0, timeout=300, **options):
        """Run smelt and require an exit code: one, any of a tuple, or for None any of its own."""
        with self.start(*arguments, **options) as process:
            try:
                streams = process.communicate(timeout=timeout)
            finally:
                process.kill()
        outcome = Outcome(process.returncode, *((s or b"").decode() for s in streams))
        allowed = (0, 1, 2) if code is None else code if isinstance(code, tuple) else (code,)
        assert outcome.code in allowed, f"{arguments}: exit {outcome.code}\n{outcome.output}"
        return outcome

    def execute(self, sql):
        with duckdb.connect(self.database) as connection:
            return connection.execute(sql)

    def rows(self, select):
        with duckdb.connect(self.database) as connection:
            return connection.rows(select)

    def columns(self, table):
        """A table's column names and types, in order."""
        return dict(self.rows(f"SELECT column_name, column_type FROM (DESCRIBE {table})"))
