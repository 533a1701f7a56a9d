import pytest

pytest.register_assert_rewrite("support")

from support.project import DBT_FILES, SMELT_FILES, Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    """A smelt project on DuckDB, with the paths models, seeds and tests."""
    return Project(tmp_path / "project", SMELT_FILES)


@pytest.fixture
def dbt_project(tmp_path):
    """A dbt project called shop, on DuckDB."""
    return Project(tmp_path / "dbt_project", DBT_FILES)
