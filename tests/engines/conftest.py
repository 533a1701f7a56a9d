import contextlib
import importlib

import pytest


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
