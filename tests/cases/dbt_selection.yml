# The selectors that only a dbt project has.

- &files
  seeds/s.csv: "a\n1\n"
  models/a.sql: "{{ config(materialized='table', meta={'team': 'x'}) }} select * from {{ ref('s') }}"
  models/b.sql: select {{ outer() }} as n from {{ ref('a') }}
  models/c.sql: "{{ config(tags=['slow'], group='money') }} select 1 as id"
  models/c.yml: "models: [{name: c, columns: [{name: id, data_tests: [unique]}]}]"
  macros/outer.sql: "{% macro outer() %}{% if execute %}{{ inner() }}{% endif %}{% endmacro %}"
  macros/inner.sql: "{% macro inner() %}1{% endmacro %}"

- name: by config
  kind: dbt
  files: *files
  steps:
    - {run: "ls -s config.materialized:table", stdout: "shop.a\n"}
    - {run: "ls -s config.meta.team:x+", stdout: "shop.a\nshop.b\n"}
    - {run: "ls -s config.severity:error", stdout: "shop.unique_c_id\n"}
    - {run: "ls -s group:money --indirect-selection empty", stdout: "shop.c\n"}
    - {run: "ls -s colour:red", exit: 2, says: '"colour" is not supported'}

- name: by exposure
  kind: dbt
  files:
    <<: *files
    models/uses.yml: |
      exposures:
        - {name: board, type: dashboard, owner: {name: Sales}, depends_on: [ref('a'), metric('m')]}
    models/readers.sql: select '{{ graph.exposures.keys() | join if execute }}' as ids
  steps:
    - {run: "ls -s +exposure:board", stdout: "exposure:shop.board\nshop.a\nshop.s\n"}
    - {run: "build -s +exposure:board readers", says: PASS=3, rows: {FROM readers: [[exposure.shop.board]]}}
    - {run: validate}
    - {run: docs generate}

- name: by what has changed
  kind: dbt
  files: *files
  steps:
    - {run: "ls -s state:modified", exit: 2, says: --state}
    - {run: parse --target-path old}
    - {run: &modified "ls -s state:modified --state old --indirect-selection empty", stdout: ""}
    - {write: {macros/inner.sql: "{% macro inner() %}2{% endmacro %}"}, run: *modified, stdout: "shop.b\n"}
    - {run: parse --target-path old}
    - write: {seeds/s.csv: "a\n2\n", models/new.sql: select 1}
      run: *modified
      stdout: "shop.new\nshop.s\n"
    - {run: "ls -s state:new", env: {DBT_STATE: old}, stdout: "shop.new\n"}
    - {run: parse --target-path old}
    - write: {models/c.yml: "models: [{name: c, config: {alias: d, tags: more}}]"}
      run: "ls -s state:modified.relation --state old"
      stdout: "shop.c\n"
    - {run: "ls -s state:modified.configs state:modified.body --state old", stdout: ""}

- name: config that depends on the target is no change
  files:
    dbt_project.yml: |
      name: shop
      profile: shop
      models: {+materialized: "{{ env_var('AS', 'view') }}"}
    models/a.sql: select 1
  steps:
    - {run: parse --target-path old}
    - {run: "ls -s state:modified --state old", env: {AS: table}, stdout: ""}

- name: a whole number with a point is the same as before
  kind: dbt
  files: {models/a.sql: "{{ config(meta={'weight': 2.0, 'share': 0.1}) }} select 1"}
  steps:
    - {run: parse --target-path old, holds: {old/manifest.json: '"weight":2.0,"share":0.1}'}}
    - {run: "ls -s state:modified --state old", stdout: ""}

- name: changed config is a change
  kind: dbt
  files: {models/a.sql: select 1, models/b.sql: select 1}
  steps:
    - {run: parse --target-path old}
    - write: {dbt_project.yml: "{name: shop, profile: shop, models: {shop: {a: {+post-hook: select 2}}}}"}
      run: "ls -s state:modified.configs --state old"
      stdout: "shop.a\n"

- name: by the last results
  kind: dbt
  files: {<<: *files, models/a.sql: select nope}
  steps:
    - {run: build, exit: 1}
    - {run: "ls -s result:error --state target", stdout: "shop.a\n"}
    - {run: "ls -s result:skipped --state target", stdout: "shop.b\n"}

- name: named selectors
  kind: dbt
  files:
    <<: *files
    selectors.yml: |
      selectors:
        - {name: short, definition: "tag:slow"}
        - name: usual
          default: true
          definition:
            union:
              - {method: fqn, value: a, parents: true}
              - {method: selector, value: short}
              - exclude: [{resource_type: test}]
        - {name: both, definition: {intersection: [s+, {method: fqn, value: b, parents: true, parents_depth: 1}]}}
        - {name: loop, definition: {method: selector, value: loop}}
  steps:
    - {run: ls --selector short, stdout: "shop.c\nshop.unique_c_id\n"}
    - {run: ls, stdout: "shop.a\nshop.c\nshop.s\n"}
    - {run: ls --selector both, stdout: "shop.a\nshop.b\n"}
    - {run: ls --selector loop, exit: 2, says: includes itself}
    - {run: ls --selector nope, exit: 2, says: no selector "nope"}

- name: deferring to another environment
  kind: dbt
  files:
    profiles.yml: |
      shop:
        target: dev
        outputs:
          dev: {type: duckdb, path: target/dev.duckdb, schema: work}
          prod: {type: duckdb, path: target/dev.duckdb, schema: live}
    models/a.sql: select '{{ target.name }}' as made_in
    models/b.sql: select * from {{ ref('a') }}
  steps:
    - {run: run -t prod --target-path prod}
    - {run: run -s b, exit: 1}
    - {run: run -s b --defer --state prod, rows: {FROM work.b: [[prod]]}}
    - {run: run -s a}
    - {run: run -s b --defer --state prod, rows: {FROM work.b: [[dev]]}}
    - {run: run -s b --defer --state prod --favor-state, rows: {FROM work.b: [[prod]]}}

- name: a column that is described twice is not modified for ever
  kind: dbt
  files:
    models/a.sql: "{{ config(persist_docs={'columns': true}) }} select 1 as n"
    models/a.yml: "models: [{name: a, columns: [{name: n, description: one}, {name: n, description: two}]}]"
  steps:
    - run: parse --target-path before
    - {run: "ls -s state:modified --state before", stdout: ""}

- name: the hint for retry runs again what failed
  kind: dbt
  files:
    models/a.sql: select 1 as n
    models/b.sql: select * from customers
    models/c.sql: "select * from {{ ref('b') }}"
  steps:
    - {run: build, exit: 1, says: customers does not exist, never: did you mean}
    - {run: retry, exit: 2, says: "build --state target --select result:error+ result:fail+ result:skipped"}
    - write: {models/b.sql: select 2 as n}
      run: build --state target --select result:error+ result:fail+ result:skipped
      says: PASS=2 WARN=0 ERROR=0 SKIP=0 NO-OP=0 TOTAL=2
    - {run: docs generate --no-compile --empty-catalog}
