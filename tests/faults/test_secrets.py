"""A planted secret shows nowhere, and masking an ordinary word breaks nothing."""

import json
import re
from urllib.parse import quote

import pytest

from faults.workloads import TABLE

SECRET = "Zq7'pl\"anted/<é>\\&x9Kd"
PARTS = ["Zq7", "x9Kd"]  # whichever way the middle is escaped
COMMANDS = [["build"], ["compile"], ["ls", "--output", "json"], ["validate"], ["docs", "generate"],
            ["debug"], ["status"], ["diff"], ["query", "SELECT nonsense("]]

SMELT = "name: shop\ntargets:\n  dev: "
PROFILE = "shop:\n  target: dev\n  outputs:\n    dev: "
FROM_ENV = "\"{{ env_var('DBT_ENV_SECRET_KEY') }}\""
WRITTEN, IN_URL = json.dumps(SECRET, ensure_ascii=False), quote(SECRET, safe="")
# A folder as the host makes libpq look for a socket there, and fail without using the network.
LEAKS = {
    "no server": SMELT + "{type: postgres, host: /nowhere, password: '${MY_PASSWORD}'}",
    "bad url": SMELT + f"{{type: postgres, url: 'postgresql://u:{IN_URL}@[/db'}}",
    "bad url parameter": SMELT + f"{{type: postgres, url: 'postgresql:///?password={IN_URL}&x'}}",
    "misspelt key": SMELT + f"{{type: postgres, host: /nowhere, pasword: {WRITTEN}}}",
    "wrong type": SMELT + f"{{type: postgres, host: /nowhere, password: [{WRITTEN}]}}",
    "broken YAML": SMELT + f"{{type: postgres, password: {WRITTEN} oops: [}}",
    "repeated key": SMELT + f"{{type: postgres, password: {WRITTEN}, password: {WRITTEN}}}",
    "bad Spark url": SMELT + f"{{type: spark, connect_url: 'sc://:x/;token={IN_URL}'}}",
    "bad setting": SMELT + "{type: duckdb, database: a.db, settings: {threads: '${MY_PASSWORD}'}}",
    "not a number": SMELT + "{type: duckdb, database: a.db, threads: '${MY_PASSWORD}'}",
    "dbt: no server": PROFILE + f"{{type: postgres, host: /nowhere, schema: s, pass: {FROM_ENV}}}",
    "dbt: wrong type": PROFILE + f"{{type: postgres, host: /nowhere, password: [{WRITTEN}]}}",
    "dbt: bad setting": PROFILE + f"{{type: duckdb, settings: {{threads: {FROM_ENV}}}}}",
    "dbt: bad secret": PROFILE + f"{{type: duckdb, secrets: [{{type: 'a b', secret: {WRITTEN}}}]}}",
    "dbt: bad filter": PROFILE + f"{{type: duckdb, threads: {FROM_ENV.replace(')', ')|as_bool')}}}",
}


def check_nothing_shows(project, commands, env):
    given = set(project.root.rglob("*"))
    outcomes = [project.run(*command, env=env, code=None) for command in commands]
    assert outcomes[0].code
    written = [path.read_text(errors="replace") for path in set(project.root.rglob("*")) - given
               if path.is_file() and path.suffix != ".duckdb"]
    for text in [outcome.output for outcome in outcomes] + written:
        assert not any(part in text for part in PARTS), text[:2000]


@pytest.mark.parametrize("name", LEAKS)
def test_a_broken_target(name, project, dbt_project):
    is_dbt = name.startswith("dbt")
    chosen = dbt_project if is_dbt else project
    chosen.write({"profiles.yml" if is_dbt else "smelt.yml": LEAKS[name] + "\n",
                  "models/m.sql": "SELECT 1 AS x", "seeds/s.csv": "x\n1\n"})
    env = {variable: SECRET for variable in ("MY_PASSWORD", "DBT_ENV_SECRET_KEY")
           if variable in LEAKS[name]}
    check_nothing_shows(chosen, COMMANDS, env)


def test_a_template_that_spreads_a_secret(dbt_project):
    key = "env_var('MY_TOKEN')"
    dbt_project.write({
        "models/cast.sql": f"SELECT {{{{ dbt.string_literal({key} | replace(\"'\", \"''\")) }}}}"
                           "::INT AS x {{ config(materialized='table') }}",
        "models/syntax.sql": f"SELECT {{{{ {key} }}}}",
        "models/logged.sql": f"SELECT 1 AS x {{{{ log([{key}], true) }}}} {{{{ print({key}) }}}}",
        "models/meta.sql": f"SELECT 1 AS x {{{{ config(meta={{'k': {key}}}) }}}}",
        "models/raised.sql": f"SELECT 1 {{% if execute %}}"
                             f"{{{{ exceptions.raise_compiler_error({key}) }}}}{{% endif %}}",
    })
    check_nothing_shows(dbt_project, COMMANDS, {"MY_TOKEN": SECRET.replace("'", "")})


@pytest.mark.parametrize("word", ["postgres", "test", "1", "null", "false", "return", '":', "n"])
def test_an_ordinary_password_spoils_no_file(word, project, dbt_project):
    column = word if word.isalpha() else "x"
    unused = f"{{type: postgres, password: {json.dumps(word)}}}\n"
    project.write({"smelt.yml": project.read("smelt.yml") + f"  postgres: {unused}",
                   "seeds/s.csv": f"id,{column}\n1,a\n", "models/m.sql": TABLE + "FROM smelt.s"})
    dbt_project.write({"models/m.sql": "{{ config(meta={'k': env_var('A_TOKEN')}) }}\nSELECT 1 x",
                       "tests/t.sql": "SELECT * FROM {{ ref('m') }} WHERE false"})
    dbt_project.env = {"A_TOKEN": word}
    project.run("pin")
    assert "*" not in project.read("seeds/s.yml")
    for each in project, dbt_project:
        each.run("build")
        each.run("docs", "generate")
        for path in each.root.rglob("*.json"):
            json.loads(path.read_text())
        page, = each.root.glob("target/**/*.html")
        assert "*****" not in re.sub(r'<script[^>]*json.*?</script>', "", page.read_text())
    assert len(json.loads(project.read("target/run_history.json"))["targets"]["dev"]) == 1
    if word in ("postgres", "test"):
        assert "*****" not in dbt_project.read("target/manifest.json")


@pytest.mark.parametrize("word", ["12345678", "null", "true", '":'])
def test_an_ordinary_password_spoils_no_printed_json(word, project):
    unused = f"{{type: postgres, password: {json.dumps(word)}}}\n"
    project.write({"smelt.yml": project.read("smelt.yml") + f"  postgres: {unused}"})
    printed = project.run("query", "SELECT 12345678 a, 7 b, NULL c, true d", "--format", "json")
    assert json.loads(printed.stdout) == [
        {"a": "*****" if word.isdigit() else 12345678, "b": 7, "c": None, "d": True}]
