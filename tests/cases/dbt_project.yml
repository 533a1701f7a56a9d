# Reading a dbt project: profiles, packages, vars, config and names.

- name: config from the project, the properties and the SQL, weakest first
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      models:
        +tags: all
        +meta: {a: project, b: project, c: project}
        shop:
          materialized: table
          deep: {+materialized: view, +tags: [deep], +schema: one}
    models/deep/m.sql: "{{ config(tags='sql', meta={'c': 'sql'}, schema='three') }} select 1 as x"
    models/deep/m.yml: |
      models: [{name: m, config: {tags: [yml, all], meta: {b: yml, c: yml}, schema: two}}]
  steps:
    - run: ls --output json --output-keys tags meta schema config.materialized
      json:
        tags: [all, deep, yml, sql]
        meta: {a: project, b: yml, c: sql}
        schema: main_three
        config.materialized: view

- name: the root project overrides a package's config and vars
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      vars: {a: root, b: root, kit: {b: scoped}}
      models: {kit: {+alias: renamed}}
      on-run-start: insert into log values ('shop')
    packages.yml: "packages: [{local: ../kit}]"
    dbt_packages/kit/dbt_project.yml: |
      name: kit
      vars: {a: kit, b: kit, c: kit, d: kit}
      on-run-start: create or replace table log as select 'kit' as who
    dbt_packages/kit/models/m.sql: |
      {{ config(alias='own') }}
      select {% for v in 'abcd' %}'{{ var(v) }}' as {{ v }}, {% endfor %}
    models/n.sql: select '{{ var('b') }}' as b, '{{ var('c', 'none') }}' as c from {{ ref('kit', 'm') }}
  steps:
    - run: [run, --vars, "d: flag"]
      rows:
        FROM renamed: [[root, scoped, kit, flag]]
        FROM n: [[root, none]]
        FROM log: [[kit], [shop]]
    - write: {dbt_packages: null}
      run: run
      exit: 2
      says: [packages.yml:1:1, smelt deps]

- name: the root's model takes the place of a package's that is disabled
  files:
    dbt_project.yml: "{name: shop, profile: shop, models: {kit: {base: {+enabled: false}}}}"
    dbt_packages/kit/dbt_project.yml: "name: kit"
    dbt_packages/kit/models/base.sql: select 'kit' as who
    dbt_packages/kit/models/top.sql: select * from {{ ref('base') }}
    dbt_packages/kit/models/base.yml: "models: [{name: base, config: {alias: described}}]"
    models/base.sql: select 'shop' as who
  steps:
    - run: run
      rows: {FROM top: [[shop]], FROM described: [[shop]]}

- name: templates in YAML
  files:
    dbt_project.yml: |
      name: shop
      profile: "{{ env_var('WHICH', 'shop') }}"
      vars: {input: "{{ ref('a') }}"}
      models:
        +schema: "{{ target.name }}_{{ var('suffix', 'x') }}"
        shop: {b: {+enabled: "{{ env_var('WITH_B', 'false') }}"}}
    models/a.sql: select 1 as x
    models/b.sql: select * from {{ var('input') }}
    models/a.md: "Notes {{ that are no template\n{% docs about %}\nAll {{ 'about' }} a\n{% enddocs %}"
    models/a.yml: "models: [{name: a, description: \"{{ doc('about') }}!\"}]"
  steps:
    - run: ls --output json --output-keys description schema
      json: {description: All about a!, schema: main_dev_x}
    - run: [run, --vars, "{suffix: y}"]
      env: {WITH_B: "True"}
      rows: {FROM main_dev_y.b: [[1]]}

- name: the project names its own schemas and aliases
  kind: dbt
  files:
    macros/names.sql: |
      {% macro generate_schema_name(custom, node) %}
        {{ 'raw' if node.resource_type == 'seed' else custom or target.schema }}
      {% endmacro %}
      {% macro generate_alias_name(custom, node) %} {{ node.fqn[1:] | join('_') }} {% endmacro %}
    seeds/s.csv: "a\n1\n"
    models/mart/m.sql: "{{ config(schema='gold') }} select '{{ this }}' as me from {{ ref('s') }}"
  steps:
    - run: build
      rows:
        FROM raw.s: [[1]]
        FROM gold.mart_m: [['"dev"."gold"."mart_m"']]

- name: names without quotes
  files:
    dbt_project.yml: "{name: shop, profile: shop, quoting: {database: false, identifier: false}}"
    models/m.sql: select 1
  steps:
    - {run: ls --output json --output-keys relation_name, json: {relation_name: 'dev."main".m'}}

- name: versions of a model
  kind: dbt
  files:
    models/dim_v1.sql: select 1 as v, 1 as gone
    models/dim.sql: select 2 as v
    models/next.sql: select 10 as v
    models/uses.sql: select a.v, b.v as old from {{ ref('dim') }} a, {{ ref('dim', v=1) }} b
    models/dim.yml: |
      models:
        - name: dim
          latest_version: 2
          columns: [{name: v, data_tests: [unique]}, {name: gone, data_tests: [not_null]}]
          versions:
            - {v: 1, config: {alias: dim_legacy}}
            - {v: 2, columns: [{include: all, exclude: [gone]}]}
            - {v: 10, defined_in: next, columns: [{include: [v]}]}
  steps:
    - run: build
      says: [PASS=8, not_null_dim_v1_gone, unique_dim_v10_v]
      rows: {FROM uses: [[2, 1]], SELECT v FROM dim_legacy: [[1]], FROM dim_v10: [[10]]}
    - {run: "ls -s version:prerelease --resource-type model", stdout: "shop.dim.v10\n"}
    - {run: "ls -s dim_v1 dim.v2 --resource-type model", stdout: "shop.dim.v1\nshop.dim.v2\n"}

- name: a source in files, and a package's source overridden
  kind: dbt
  files:
    data/prices.csv: "n\n5\n"
    dbt_packages/kit/dbt_project.yml: "name: kit"
    dbt_packages/kit/models/s.yml: "sources: [{name: app, tables: [{name: users}]}]"
    models/s.yml: |
      sources:
        - name: files
          config: {external_location: "data/{name}.csv"}
          tables: [{name: prices, columns: [{name: n, data_tests: [not_null]}]}]
        - {name: app, overrides: kit, schema: main, tables: [{name: users, identifier: people}]}
    models/m.sql: select n, id from {{ source('files', 'prices') }}, {{ source('app', 'users') }}
  steps:
    - sql: CREATE TABLE people AS SELECT 9 AS id
      run: build
      says: PASS source_not_null_files_prices_n
    - {run: show -s m --output json, json: [{n: 5, id: 9}]}

- name: snapshots in blocks and in YAML
  kind: dbt
  files:
    seeds/users.csv: "id,plan,at\n1,free,2024-01-01 00:00:00\n"
    snapshots/all.sql: |
      {# {% snapshot retired %} {% endsnapshot %} #}
      {% snapshot by_time %}
        {{ config(target_schema='history', unique_key='id', strategy='timestamp', updated_at='"at"') }}
        select * from {{ ref('users') }}
      {% endsnapshot %}
    snapshots/more.yml: |
      snapshots:
        - name: by_check
          relation: ref('users')
          config:
            {unique_key: id, strategy: check, check_cols: all, snapshot_meta_column_names: {dbt_valid_to: until}}
  steps:
    - {run: build, says: TOTAL=3}
    - write: {seeds/users.csv: "id,plan,at\n1,paid,2024-02-01 00:00:00\n"}
      run: build
      rows:
        SELECT plan, dbt_valid_to FROM history.by_time ORDER BY 1: [[free, "2024-02-01 00:00:00"], [paid, null]]
        SELECT plan FROM by_check WHERE until IS NULL: [[paid]]

- name: an incremental model with a key and an index
  kind: dbt
  files:
    models/m.sql: |
      {{ config(materialized='incremental', unique_key='id', indexes=[{'columns': ['v']}]) }}
      from (values (1, '{{ var("v") }}'), ({{ 3 if is_incremental() else 2 }}, 'x')) t(id, v)
  steps:
    - run: [run, --vars, "v: a"]
    - run: [run, --vars, "v: b"]
      rows:
        FROM m ORDER BY id: [[1, b], [2, x], [3, x]]
        SELECT count(*) FROM duckdb_indexes(): [[1]]
    - run: [run, --vars, "v: c"]
      env: {DBT_FULL_REFRESH: "1"}
      rows: {FROM m ORDER BY id: [[1, c], [2, x]]}

- name: indexes are made only with their table, as in dbt
  kind: dbt
  files:
    seeds/s.csv: "id\n1\n"
    models/m.sql: |
      {{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}
      select 1 as id, {{ var('n', 1) }} as n
  steps:
    - run: build
    - sql: CREATE UNIQUE INDEX "0123456789abcdef0123456789abcdef" ON m (id)
      write:
        seeds/s.csv: "id\n2\n"
        dbt_project.yml: |
          {name: shop, profile: shop, models: {+indexes: [{columns: [id], unique: true}]},
           seeds: {+indexes: [{columns: [id]}]}}
      run: "build --vars '{n: 2}'"
      rows: {FROM m: [[1, 2]], SELECT table_name FROM duckdb_indexes(): [[m]]}
    - run: build --full-refresh
      rows: {SELECT table_name FROM duckdb_indexes() ORDER BY 1: [[m], [s]]}

- name: files that .dbtignore names are not read
  kind: dbt
  files:
    .dbtignore: "# drafts\nwip/\n*.py\n/models/old_*.sql\n!old_kept.sql\n"
    models/a/wip/b.sql: "{{"
    models/tool.py: print()
    models/old_one.sql: "{{"
    models/old_kept.sql: select 1
  steps:
    - {run: ls, stdout: "shop.old_kept\n"}

- name: mistakes in references and names stop the run
  kind: dbt
  files:
    models/orders.sql: select 1
    models/off.sql: "{{ config(enabled=false) }} select 1"
  steps:
    - write: {models/m.sql: "select *\nfrom {{ ref('order') }}"}
      run: run
      exit: 2
      says: ["models/m.sql:2:9", '"orders"']
    - {write: {models/m.sql: "{{ ref('off') }}"}, run: run, exit: 2, says: model "off" is disabled}
    - {write: {models/m.sql: "{{ source('a', 'b') }}"}, run: run, exit: 2, says: unknown source "a.b"}
    - {write: {models/m.sql: "{{ ref('m') }}"}, run: run, exit: 2, says: cycle}
    - write: {models/m.sql: null, seeds/orders.csv: "a\n1\n"}
      run: run
      exit: 2
      says: [models/orders.sql, seeds/orders.csv]

- name: mistakes in YAML are all reported, with their lines
  kind: dbt
  files:
    models/m.sql: select 1
    models/a.yml: "models:\n  - name: m\n   columns: ["
    models/b.yml: "models:\n  - description: no name"
    models/c.yml: "models:\n  - name: m\n    config: {meta: 5}\n    data_tests: [{a: 1, b: 2}]"
    models/d.yml: "models:\n  - name: m\n  - name: gone"
  steps:
    - run: parse
      exit: 2
      says: [a.yml:3, b.yml:2, c.yml:3, c.yml:4, described twice, no model "gone"]

- name: what is not supported fails its node alone
  kind: dbt
  files:
    models/fine.sql: select 1
    models/python.py: "def model(dbt, session): pass"
    models/below.sql: select * from {{ ref('python') }}
    models/custom.sql: "{{ config(materialized='table_function') }} select 1"
    models/contract.sql: "{{ config(contract={'enforced': true}) }} select 1"
    models/batch.sql: "{{ config(materialized='incremental', incremental_strategy='microbatch') }} select 1"
    models/clauses.sql: "{{ config(materialized='incremental', merge_update_condition='x') }} select 1"
    models/own_table.sql: "{{ config(materialized='table') }} select 1"
    macros/table.sql: "{% materialization table, default %}{% endmaterialization %}"
  steps:
    - run: run
      exit: 1
      says: [Python models, '"table_function"', enforced contract, '"microbatch"', '"merge_update_condition"',
             materialization_table_default, PASS=1 WARN=0 ERROR=6 SKIP=1]
    - {run: run --sample 3days, exit: 2, says: --sample is not supported}

- name: profiles, targets and their variables
  kind: dbt
  files:
    models/m.sql: select '{{ target.name }} {{ target.threads }}' as t, current_setting('TimeZone') as zone
    conf/profiles.yml: |
      other:
        outputs:
          default: {type: duckdb, path: target/dev.duckdb, schema: one, settings: {TimeZone: Asia/Tokyo}}
          attached:
            type: duckdb
            database: kept
            threads: "{{ env_var('N', '3') }}"
            attach: [{path: target/dev.duckdb, alias: kept}]
          cloud: {type: snowflake, password: "{{ env_var('UNSET') }}"}
  steps:
    - run: run --profiles-dir conf --profile other
      rows: {SELECT t FROM one.m: [[default 1]]}
    - run: show -s m --output csv
      env: &other {DBT_PROFILES_DIR: conf, DBT_PROFILE: other}
      says: Asia/Tokyo
    - run: run
      env: {<<: *other, DBT_TARGET: attached}
      rows: {SELECT t FROM m: [[attached 3]]}
    - {run: run -t cloud, env: *other, exit: 2, says: the "snowflake" adapter is not supported}
    - {run: run -t atached, env: *other, exit: 2, says: '"attached"'}
    - {run: run --profiles-dir nowhere, exit: 2, says: no profiles.yml}

- name: a project can be listed without a profile, but not built
  kind: dbt
  files: {models/m.sql: select 1}
  steps:
    - {write: {profiles.yml: null}, run: ls, env: &homeless {HOME: /nonexistent}, stdout: "shop.m\n"}
    - {run: run, env: *homeless, exit: 2, says: cannot find profiles.yml}

- name: a password that is also a name does not spoil the manifest
  kind: dbt
  files:
    profiles.yml: "shop: {outputs: {default: {type: postgres, dbname: dbt, password: dbt, schema: s}}}"
    models/m.sql: select 1
  steps:
    - {run: parse, holds: {target/manifest.json: '"database":"dbt"'}}

- name: a broken profile is not quoted
  kind: dbt
  steps:
    - write: {profiles.yml: "shop:\n  outputs:\n    default: {type: postgres, password: hunter22 x: y}"}
      run: debug
      exit: 1
      says: profiles.yml:3
      never: hunter22

- name: a project cannot send its output elsewhere
  files:
    dbt_project.yml: "{name: shop, profile: shop, target-path: ../out, clean-targets: [..]}"
  steps:
    - {run: parse, exit: 1, says: not inside the project, absent: ../out}
    - {run: clean, exit: 2, says: not inside the project}
    - {run: parse --target-path ../asked, holds: {../asked/manifest.json: shop}}

- name: clean leaves the folders that the project is read from
  files:
    dbt_project.yml: "{name: shop, profile: shop, macro-paths: [lib/macros], clean-targets: [lib]}"
    lib/macros/one.sql: "{% macro one() %}1{% endmacro %}"
  steps:
    - {run: clean, exit: 2, says: holds lib/macros, holds: {lib/macros/one.sql: macro}}

- name: show, run-operation and debug
  kind: dbt
  files:
    models/m.sql: select range as n from range(100)
    macros/make.sql: |
      {% macro make(name, n=1) %}
        {% do run_query('create table ' ~ name ~ ' as select ' ~ n ~ ' as n') %}
        {{ log('made ' ~ name, info=true) }}
      {% endmacro %}
  steps:
    - {run: show -s m --limit 2 --output json, json: [{n: 0}, {n: 1}]}
    - {run: show -s m --output csv, stdout: "n\n0\n1\n2\n3\n4\n"}
    - {run: run}
    - {run: [show, --output, json, --inline, "select max(n) as n from {{ ref('m') }}"], json: [{n: 99}]}
    - {run: [run-operation, make, --args, "{name: t, n: 4}"], says: made t, rows: {FROM t: [[4]]}}
    - {run: [run-operation, make, --args, "{name: t}"], exit: 1, says: already exists}
    - {run: debug, says: [duckdb, All checks passed!]}

- name: dbt's flags are refused in a smelt project
  steps:
    - {run: [build, --vars, "a: 1"], exit: 2, says: --vars is for dbt projects}

- name: a snapshot's key cannot be empty
  kind: dbt
  files:
    snapshots/s.sql: |
      {% snapshot s %}{{ config(strategy='check', check_cols='all', unique_key=[]) }}
      select 1 as id
      {% endsnapshot %}
  steps:
    - {run: snapshot, exit: 1, says: needs "unique_key"}

- name: a statement that gives rows may also have made a table
  kind: dbt
  files:
    models/m.sql: |
      {% set before = adapter.get_relation(this.database, this.schema, 'made') %}
      {% do run_query('explain analyze create table made as select 1 as x') %}
      select {{ adapter.get_relation(this.database, this.schema, 'made') is not none }} as seen
  steps:
    - {run: run, rows: {FROM m: [[true]]}}

- name: an external model is a view of the file that it writes
  kind: dbt
  files:
    out/keep: ""
    models/plain.sql: "{{ config(materialized='external') }} select 1 as n"
    models/text.sql: |
      {{ config(materialized='external', location='out/{{ this.name }}.csv', delimiter='|',
                csv_read_options={'all_varchar': true}, post_hook='create or replace table seen as from {{ this }}') }}
      select n, {{ var('m', 2) }} as m from {{ ref('plain') }}
    models/parts.sql: |
      {{ config(materialized='external', options={'partition_by': 'a, b', 'overwrite_or_ignore': true}) }}
      select 1 as n, 'x' as a, 'y' as b
    models/nothing.sql: "{{ config(materialized='external', format='json') }} select 1 as n where false"
  steps:
    - run: run
      holds: {out/text.csv: "n|m\n1|2"}
    - run: [show, --inline, "select concat(a, b, n) as part, (select count(*) from nothing) as none from parts"]
      says: xy1 0
    - run: "run --vars '{m: 3}'"
      rows: {FROM seen: [[1, 3]]}
      columns: {seen: {n: VARCHAR, m: VARCHAR}}
    - run: [run, --vars, "{m: \"error('stop')\"}"]
      exit: 1
      holds: {out/text.csv: "1|3"}

- name: an external model's query runs as a table's would
  kind: dbt
  files:
    models/rates_out.sql: "{{ config(materialized='external', schema='mart', location='r.csv') }} from rates"
    models/wide.sql: |
      {{ config(materialized='external', location='w.csv') }}
      pivot (select 'a' as k, 1 as v) on k using sum(v)
    models/log.sql: |
      {{ config(materialized='external', location='l.csv') }}
      select {{ var('n', 1) }} as n {% if load_relation(this) %} union all from {{ this }} {% endif %}
  steps:
    - run: run -s log
    - sql: |
        CREATE TABLE rates AS SELECT 'main' AS s;
        CREATE SCHEMA main_mart; CREATE TABLE main_mart.rates AS SELECT 'mart' AS s
      run: "run --vars '{n: 2}'"
      holds: {r.csv: "s\nmain", w.csv: "a\n1", l.csv: "n\n2\n1"}

- name: a database in memory finds the files of external models that an earlier run wrote
  kind: dbt
  files:
    dbt_project.yml: |
      {name: shop, profile: shop, models: {+materialized: external},
       on-run-start: "{{ register_upstream_external_models() }}"}
    profiles.yml: "shop: {target: dev, outputs: {dev: {type: duckdb, external_root: out}}}"
    out/keep: ""
    models/a.sql: "{{ config(schema='raw') }} select 1 as n"
    models/b.sql: "{{ config(format='csv') }} select n + 1 as n from {{ ref('a') }}"
  steps:
    - {run: run -s a, absent: [out/b.csv]}
    - {run: run -s b, holds: {out/b.csv: "n\n2"}}

- name: without threads a model sees the one before it, as in dbt
  kind: dbt
  files:
    models/a.sql: "{{ config(materialized='table') }} select count(distinct range) as n from range(2000000)"
    models/b.sql: "{{ config(materialized='table') }} select n from a"
  steps:
    - {run: run, rows: {FROM b: [[2000000]]}}

- name: one thread builds shallow models first, as dbt does
  kind: dbt
  files:
    models/a.sql: select 1 as n
    models/b.sql: "select * from {{ ref('a') }}, z"
    models/y/z.sql: select 2 as m
    models/s.yml: "sources: [{name: main, tables: [{name: z, columns: [{name: m, data_tests: [unique]}]}]}]"
    tests/t.sql: select * from z where m <> 2
  steps:
    - {run: build --threads 1, rows: {FROM b: [[1, 2]]}}
    - {sql: DROP VIEW z, run: run --threads 1, rows: {FROM b: [[1, 2]]}}
