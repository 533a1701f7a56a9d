"""Scenarios kept as data. The format is described in tests/cases/README.md."""

import shlex

import pytest
import yaml

from support.project import DBT_FILES, SMELT_FILES

CASE_KEYS = {"name", "kind", "files", "steps"}
STEP_KEYS = {"write", "sql", "run", "env", "exit", "says", "never", "stdout", "json", "rows",
             "columns", "holds", "absent"}


def load(path):
    """The cases of a file as test parameters. Entries without steps only hold anchors."""
    cases = yaml.load(path.read_text(), yaml.CSafeLoader)
    return [pytest.param(c, id=f"{path.stem}/{c['name']}") for c in cases if "steps" in c]


def _as_text(value):
    if value is None or isinstance(value, str):
        return value
    return str(value).lower() if isinstance(value, bool) else str(value)


def _as_list(value):
    return value if isinstance(value, list) else [value]


def _check_command(project, step):
    arguments = step["run"] if isinstance(step["run"], list) else shlex.split(step["run"])
    outcome = project.run(*arguments, code=step.get("exit", 0), env=step.get("env"))
    squeezed = " ".join(outcome.output.split())
    for words in _as_list(step.get("says", [])):
        assert words in outcome.output or words in squeezed, f"no {words!r} in\n{outcome.output}"
    for words in _as_list(step.get("never", [])):
        assert words not in squeezed, f"{words!r} in\n{outcome.output}"
    if "stdout" in step:
        assert outcome.stdout == step["stdout"]
    if "json" in step:
        assert outcome.json() == step["json"]


def _check_results(project, step):
    for select, rows in step.get("rows", {}).items():
        assert project.rows(select) == [[_as_text(cell) for cell in row] for row in rows], select
    for table, columns in step.get("columns", {}).items():
        assert list(project.columns(table).items()) == list(columns.items()), table
    for path, parts in step.get("holds", {}).items():
        for part in _as_list(parts):
            assert part in project.read(path), f"no {part!r} in {path}"
    for path in _as_list(step.get("absent", [])):
        assert not (project.root / path).exists(), path


def play(project, case, base_files=None):
    assert set(case) <= CASE_KEYS
    files = case.get("files", {})
    is_dbt = case.get("kind") == "dbt" or "dbt_project.yml" in files
    project.write((base_files or (DBT_FILES if is_dbt else SMELT_FILES)) | files)
    for step in case["steps"]:
        assert set(step) <= STEP_KEYS
        project.write(step.get("write", {}))
        if "sql" in step:
            project.execute(step["sql"])
        if "run" in step:
            _check_command(project, step)
        _check_results(project, step)
