import contextlib
import importlib

import pytest

pytest.register_assert_rewrite("support")

from support.editor import Editor  # noqa: E402
from support.project import DBT_FILES, SMELT, SMELT_FILES, Project, environment  # noqa: E402


@pytest.fixture
def project(tmp_path):
    """A smelt project on DuckDB, with the paths models, seeds and tests."""
    return Project(tmp_path / "project", SMELT_FILES)


@pytest.fixture
def dbt_project(tmp_path):
    """A dbt project called shop, on DuckDB."""
    return Project(tmp_path / "dbt_project", DBT_FILES)


@pytest.fixture(scope="session")
def project_on():
    """Makes an empty project on an engine, whose server starts on first use."""
    with contextlib.ExitStack() as running:
        servers = {}

        def make(engine, root):
            module = importlib.import_module(f"engines.on_{engine}")
            if engine not in servers:
                servers[engine] = running.enter_context(module.server())
            return module.project(servers[engine], root / "project")

        yield make


@pytest.fixture
def start_editor():
    """Starts a language server for a project. One that is left running must end cleanly."""
    editors = []

    def start(project):
        editors.append(Editor(SMELT, project.root, environment(project.env)))
        return editors[-1]

    yield start
    for editor in editors:
        try:
            assert editor.process.returncode is not None or editor.quit() == 0
        finally:
            editor.process.kill()


@pytest.fixture
def open_editor(start_editor):
    """The same, with the handshake done."""
    def start(project, capabilities=None, **options):
        editor = start_editor(project)
        editor.initialize(capabilities, **options)
        return editor

    return start


def pytest_terminal_summary(terminalreporter, config):
    """Under -v, the figures that tests have recorded."""
    for report in terminalreporter.stats.get("passed", []) if config.option.verbose >= 0 else []:
        for name, value in report.user_properties:
            terminalreporter.write_line(f"{report.head_line}: {name}: {value}")
