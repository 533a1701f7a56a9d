"""dbt projects, against dbt itself with dbt-duckdb."""
import random

from bench import inputs
from bench.harness import Bench, Command

MODELS = 2000
MODELS_PER_FOLDER = 50
METHODS = ["card", "coupon", "transfer", "voucher"]

PROJECT = {
    "dbt_project.yml": """\
name: shop
profile: shop
vars: {since: '2020-01-01'}
models: {shop: {+materialized: table, staging: {+materialized: view}}}
""",
    "profiles.yml": """\
shop:
  target: dev
  outputs:
    dev: {type: duckdb, path: target/shop.duckdb, threads: 4}
""",
}

STAGED = "with source as (select * from {{ ref('raw_%s') }})\nselect * from source\n"
SHOP_MODELS = {
    **{f"models/staging/stg_{name}.sql": STAGED % name
       for name in ("customers", "orders", "payments")},
    "models/orders.sql": """\
select o.id, o.customer_id, o.ordered_on, o.status,
{% for method in """ + repr(METHODS) + """ %}
    sum(case when method = '{{ method }}' then cents else 0 end) as by_{{ method }},
{% endfor %}
    sum(cents) as cents
from {{ ref('stg_orders') }} o join {{ ref('stg_payments') }} p on p.order_id = o.id
group by 1, 2, 3, 4
""",
    "models/customers.sql": """\
select c.id, c.name, min(ordered_on) as first_order, count(distinct o.id) as orders,
    sum(cents) as cents
from {{ ref('stg_customers') }} c
left join {{ ref('stg_orders') }} o on o.customer_id = c.id
left join {{ ref('stg_payments') }} p on p.order_id = o.id
group by 1, 2
""",
    "models/schema.yml": """\
models:
  - {name: stg_customers, columns: [&key {name: id, data_tests: [unique, not_null]}]}
  - name: stg_orders
    columns:
      - *key
      - &status
        name: status
        data_tests: [accepted_values: {arguments: {values: [placed, shipped]}}]
  - name: stg_payments
    columns:
      - *key
      - {name: method, data_tests: [accepted_values: {arguments: {values: %s}}]}
  - {name: customers, columns: [*key]}
  - name: orders
    columns:
      - *key
      - *status
      - name: customer_id
        data_tests: [not_null, relationships: {arguments: {to: "ref('customers')", field: id}}]
""" % METHODS + "".join(f"      - {{name: {name}, data_tests: [not_null]}}\n"
                        for name in ["cents", *(f"by_{method}" for method in METHODS)]),
}

MACRO = "{% macro euros(cents) %}round(({{ cents }}) / 100.0, 2){% endmacro %}\n"
TEMPLATE = """\
{{ config(materialized='%s', tags=['group_%d']) }}
{%% set kinds = ['new', 'open', 'closed'] %%}
with base as (
    select * from {{ ref('m%d') }} where day >= '{{ var("since") }}'
)
select
    base.id,
    base.day,
    base.kind,
    {%% for kind in kinds %%}
    case when base.kind = '{{ kind }}' then {{ euros('base.cents') }} end as {{ kind }}_euros,
    {%% endfor %%}
    base.cents + other.cents as cents
from base
join {{ ref('m%d') }} as other on other.id = base.id
"""


def shop_seeds() -> dict[str, str]:
    rng = random.Random(1)
    names = inputs.words(rng, 100)
    return {
        "seeds/raw_customers.csv": "id,name\n" + "".join(
            f"{n},{name}\n" for n, name in enumerate(names)),
        "seeds/raw_orders.csv": "id,customer_id,ordered_on,status\n" + "".join(
            f"{n},{rng.randrange(100)},2024-01-{1 + n % 28:02},{['placed', 'shipped'][n % 2]}\n"
            for n in range(100)),
        "seeds/raw_payments.csv": "id,order_id,method,cents\n" + "".join(
            f"{n},{n % 100},{rng.choice(METHODS)},{rng.randrange(3000)}\n" for n in range(115)),
    }


def jinja_models(count: int) -> dict[str, str]:
    """Each model has config, two references, a var, a loop and a macro."""
    files = {
        "macros/euros.sql": MACRO,
        "models/staging/m0.sql": "select 1 as id, current_date as day, 'new' as kind, 1 as cents\n",
    }
    for n in range(1, count):
        files[f"models/area_{n // MODELS_PER_FOLDER}/m{n}.sql"] = TEMPLATE % (
            "view" if n % 3 else "table", n % 10, max(n - MODELS_PER_FOLDER, 0), n // 2)
    return files


def against_dbt(bench: Bench, work: str, command: str, must: float, aim: float) -> None:
    dbt = Command("dbt", [bench.peer("dbt"), command], bench.folder, env={"DO_NOT_TRACK": "1"})
    bench.race(work, bench.smelt(command), dbt, must, aim)


def race_dbt_build(bench: Bench) -> None:
    inputs.write_files(bench.folder, PROJECT | SHOP_MODELS | shop_seeds())
    against_dbt(bench, "`build` of a dbt project: 3 seeds, 5 models, 20 tests", "build", 40, 60)


def race_dbt_parse(bench: Bench) -> None:
    inputs.write_files(bench.folder, PROJECT | jinja_models(MODELS))
    against_dbt(bench, f"`parse` of {MODELS:,} Jinja models", "parse", 200, 320)
    against_dbt(bench, "`compile` of the same", "compile", 150, 250)
