"""The files that put a project on a target."""

import yaml

from support.project import DBT_FILES, SMELT_FILES


def base_files(target, is_dbt):
    if is_dbt:
        profile = {"shop": {"target": "dev", "outputs": {"dev": target}}}
        return DBT_FILES | {"profiles.yml": yaml.dump(profile)}
    settings = yaml.safe_load(SMELT_FILES["smelt.yml"]) | {"targets": {"dev": target}}
    return {"smelt.yml": yaml.dump(settings)}
