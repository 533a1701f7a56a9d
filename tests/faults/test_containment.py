"""Nothing outside the project is written or removed, whatever its files say."""

import pytest

COMMANDS = [["deps"], ["build"], ["compile"], ["docs", "generate"], ["pin"], ["clean"]]
SMELT = "name: shop\ntargets: {dev: {type: duckdb, database: ':memory:'}}\n"
DBT = "name: shop\nprofile: shop\n"
PACKAGES = {"packages.yml": "packages: [{local: vendor}]"}

# Files of the project, and links in it. OUT stands for the path of a folder beside it.
ESCAPES = {
    "target is a link": ({"smelt.yml": SMELT}, {"target": "OUT"}),
    "a link in target": ({"smelt.yml": SMELT}, {"target/compiled": "OUT", "target/locks": "OUT"}),
    "files that are links": ({"smelt.yml": SMELT}, {
        "target/run_history.json": "OUT/precious", "target/compiled/m.sql": "OUT/new",
        "seeds/s.yml": "OUT/new.yml"}),
    ".smelt is a link": ({"smelt.yml": SMELT}, {".smelt": "OUT"}),
    "seeds lie outside": ({"smelt.yml": SMELT + "paths: [models, ../outside]"}, {}),
    "seeds are linked in": ({"smelt.yml": SMELT}, {"seeds/more": "OUT"}),
    "target-path": ({"dbt_project.yml": DBT + "target-path: OUT"}, {}),
    "target-path by a link": ({"dbt_project.yml": DBT + "target-path: way/in"}, {"way": "OUT"}),
    "log-path": ({"dbt_project.yml": DBT + "log-path: OUT"}, {}),
    "clean-targets": ({"dbt_project.yml": DBT + "clean-targets: [OUT]"}, {}),
    "clean-targets with dots": ({"dbt_project.yml": DBT + "clean-targets: [a/../../outside]"}, {}),
    "clean-targets through a link": (
        {"dbt_project.yml": DBT + "clean-targets: [way/precious, way/]"}, {"way": "OUT"}),
    "clean-targets is the project": ({"dbt_project.yml": DBT + "clean-targets: ['.', '']"}, {}),
    "clean-targets holds macros": ({"dbt_project.yml": DBT + "clean-targets: [macros]"}, {}),
    "clean-targets of a broken project": (
        {"dbt_project.yml": DBT + "clean-targets: [models]", "models/m.sql": "{{ oops"}, {}),
    "models lie outside": ({"dbt_project.yml": DBT + "model-paths: [../outside]"}, {}),
    "packages-install-path": (PACKAGES | {
        "dbt_project.yml": DBT + "packages-install-path: OUT",
        "vendor/dbt_project.yml": "name: vendor"}, {}),
    "dbt_packages is a link": (PACKAGES | {
        "dbt_project.yml": DBT, "vendor/dbt_project.yml": "name: vendor"}, {"dbt_packages": "OUT"}),
    "a package's name": (PACKAGES | {
        "dbt_project.yml": DBT, "vendor/dbt_project.yml": "name: ../../outside/made"}, {}),
    "a package's paths": (PACKAGES | {
        "dbt_project.yml": DBT,
        "vendor/dbt_project.yml": "{name: vendor, target-path: OUT, clean-targets: [OUT], "
                                  "model-paths: [../../outside]}"}, {}),
    "a local package outside": ({
        "dbt_project.yml": DBT + "clean-targets: [dbt_packages]",
        "packages.yml": "packages: [{local: OUT}]"}, {}),
    "a test's name": ({"dbt_project.yml": DBT, "models/p.yml": (
        "models: [{name: m, columns: [{name: x, tests: [{unique: "
        "{name: ../../../../../../outside/made}}]}]}]")}, {}),
}


def contents(folder, but):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")
            if not path.is_relative_to(but)}


@pytest.mark.parametrize("name", ESCAPES)
def test_escape(name, project, dbt_project, tmp_path):
    files, links = ESCAPES[name]
    chosen = project if "smelt.yml" in files else dbt_project
    outside = tmp_path / "outside"
    own = {"models/m.sql": "SELECT 1 AS x", "seeds/s.csv": "x\n1\n", "macros/a.sql": ""}
    chosen.write({"../outside/precious": "mine", "../outside/far.csv": "y\n1\n",
                  "../outside/distant.sql": "SELECT 1 AS z",
                  "../outside/dbt_project.yml": "name: outside"})
    if chosen is dbt_project:
        chosen.write({"profiles.yml": "shop: {outputs: {default: {type: duckdb}}}"})
    chosen.write(own | {path: text.replace("OUT", str(outside)) for path, text in files.items()})
    for path, target in links.items():
        (chosen.root / path).parent.mkdir(exist_ok=True, parents=True)
        (chosen.root / path).symlink_to(target.replace("OUT", str(outside)))
    before = contents(tmp_path, but=chosen.root)
    for command in COMMANDS:
        chosen.run(*command, code=None)
        assert contents(tmp_path, but=chosen.root) == before, command
    assert all((chosen.root / path).exists() for path in own)
