"""The files that put a project on a target."""

import pytest
import yaml

from support.project import DBT_FILES, SMELT_FILES


def base_files(target, is_dbt):
    if is_dbt:
        profile = {"shop": {"target": "dev", "outputs": {"dev": target}}}
        return DBT_FILES | {"profiles.yml": yaml.dump(profile)}
    settings = yaml.safe_load(SMELT_FILES["smelt.yml"]) | {"targets": {"dev": target}}
    return {"smelt.yml": yaml.dump(settings)}


def on(engine, *values, name=None):
    """Test parameters that begin with an engine, and are marked if that needs a server."""
    marks = [] if engine == "duckdb" else [pytest.mark.engines]
    return pytest.param(engine, *values, marks=marks,
                        id=f"{engine}/{name or '-'.join(map(str, values))}")
