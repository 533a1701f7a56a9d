"""manifest.json and run_results.json, as the tools around dbt read them."""

import json

import pytest

from support.project import Project


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project.from_example("dbt_shop", tmp_path_factory.mktemp("example"))
    project.database = project.root / "shop.duckdb"
    assert "PASS=17 WARN=0 ERROR=0" in project.run("build").stdout
    return project


def artifact(project, name):
    return json.loads(project.read(f"target/{name}.json"))


def test_example_figures(shop):
    assert shop.rows("SELECT postcode, orders, spent::DECIMAL(9,2) FROM customer_value "
                     "ORDER BY customer_id") == [
        ["04109", "2", "126.00"], ["20457", "2", "18.40"], ["01067", "1", "160.00"],
        ["80331", "1", "137.60"], ["24103", "0", "0.00"]]


def test_model_entry(shop):
    orders = artifact(shop, "manifest")["nodes"]["model.dbt_shop.orders"]
    expected = {
        "resource_type": "model", "package_name": "dbt_shop", "name": "orders", "alias": "orders",
        "database": "shop", "schema": "main", "fqn": ["dbt_shop", "marts", "orders"],
        "path": "marts/orders.sql", "original_file_path": "models/marts/orders.sql",
        "patch_path": "dbt_shop://models/marts/marts.yml",
        "relation_name": '"shop"."main"."orders"', "description": "One row for each order.",
    }
    assert {key: orders[key] for key in expected} == expected
    assert orders["config"]["materialized"] == "table"
    assert orders["depends_on"]["nodes"] == ["model.dbt_shop.stg_order_lines"]
    assert orders["columns"]["total"]["description"].endswith("in euros.")
    assert '"shop"."main"."stg_order_lines"' in orders["compiled_code"]
    assert shop.read(orders["compiled_path"]).strip() == orders["compiled_code"].strip()


def test_tests_have_the_ids_that_dbt_gives_them(shop):
    """These were taken from a run of dbt-core 1.11.7."""
    nodes = artifact(shop, "manifest")["nodes"]
    assert {id.removeprefix("test.dbt_shop.") for id in nodes if id.startswith("test.")} == {
        "days_add_up_to_orders",
        "not_null_orders_order_id.cf6c17daed",
        "positive_orders_total.828df9d0bb",
        "relationships_orders_customer_id__id__ref_customers_.4282b0c525",
        "source_accepted_values_till_order_lines_payment_method__card__cash__voucher.dabcfdb504",
        "source_positive_till_order_lines_quantity.001616198a",
        "unique_customer_value_customer_id.b0904f19ee",
        "unique_orders_order_id.fed79b3a6e",
    }


def test_test_entry(shop):
    nodes = artifact(shop, "manifest")["nodes"].values()
    [test] = [node for node in nodes if node["name"] == "unique_orders_order_id"]
    assert test["attached_node"] == "model.dbt_shop.orders"
    assert test["test_metadata"]["kwargs"]["column_name"] == "order_id"
    assert test["depends_on"]["macros"] == ["macro.dbt.test_unique"]


def test_maps_agree(shop):
    manifest = artifact(shop, "manifest")
    parents, children = manifest["parent_map"], manifest["child_map"]
    assert set(parents) == {*manifest["nodes"], *manifest["sources"], *manifest["unit_tests"]}
    assert ({(parent, child) for child in parents for parent in parents[child]}
            == {(parent, child) for parent in children for child in children[parent]})


def test_results(dbt_project):
    dbt_project.write({
        "seeds/s.csv": "a\n1\n1\n",
        "seeds/s.yml": "seeds: [{name: s, tests: [unique: {column_name: a, severity: warn}]}]",
        "models/bad.sql": "select nope",
        "models/below.sql": "select * from {{ ref('bad') }}",
    })
    dbt_project.run("build", code=1)
    results = {result["unique_id"].split(".")[2]: result
               for result in artifact(dbt_project, "run_results")["results"]}
    assert {name: (result["status"], result["failures"]) for name, result in results.items()} == {
        "s": ("success", None), "unique_s_a": ("warn", 1), "bad": ("error", None),
        "below": ("skipped", None)}
    assert results["s"]["message"] == "INSERT 2"
    assert results["s"]["adapter_response"]["rows_affected"] == 2
    assert "nope" in results["bad"]["message"]


def test_any_text_survives(dbt_project):
    text = 'quote " slash \\ line\n\ttab \x01 é 𝄞 </script>'
    dbt_project.write({
        "models/m.sql": "select 1",
        "models/m.yml": json.dumps({"models": [{"name": "m", "description": text}]},
                                   ensure_ascii=False)})
    dbt_project.run("parse")
    assert artifact(dbt_project, "manifest")["nodes"]["model.shop.m"]["description"] == text


def test_change_to_a_large_seed_is_seen(dbt_project):
    rows = "a\n" + "1234567\n" * 200_000
    dbt_project.write({"seeds/big.csv": rows}).run("parse", "--target-path", "old")
    modified = ("ls", "--select", "state:modified", "--state", "old")
    assert dbt_project.run(*modified).stdout == ""
    dbt_project.write({"seeds/big.csv": rows[:-2] + "8\n"})
    assert dbt_project.run(*modified).stdout == "shop.big\n"


def test_secrets_reach_no_output(dbt_project):
    secret = "open-sesame-42"
    dbt_project.env["DBT_ENV_SECRET_KEY"] = secret
    dbt_project.write({
        "profiles.yml": f"""
            shop:
              outputs:
                default:
                  type: duckdb
                  settings: {{no_such_setting: "{{{{ env_var('DBT_ENV_SECRET_KEY') }}}}"}}
                other: {{type: postgres, host: /nonexistent, schema: s, password: {secret}-pw}}
            """,
        "models/m.sql": f"select '{{{{ target }}}}' -- {secret}",
    })
    for arguments in (["debug"], ["build"], ["compile", "-v"], ["compile", "-v", "-t", "other"]):
        assert secret not in dbt_project.run(*arguments, code=None).output
    written = [path for path in (dbt_project.root / "target").rglob("*") if path.is_file()]
    assert written and not any(secret in path.read_text() for path in written)
